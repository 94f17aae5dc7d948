/** The controls of the open tab. */
import { locate } from '../../server/flink/executionGraph.ts';
import type { Layer, View } from '../model/view.ts';
import type { SceneContext } from '../drawing/scene.ts';
import { shortName } from '../words/labels.ts';
import { selectSubtask } from '../model/selection.ts';
import { isLayer } from '../model/view.ts';
import { failureOf } from '../views/failover.tsx';
import { canDraw } from '../views/index.ts';
import { phaseOf } from '../views/slots.tsx';
import { Radios } from './controls.tsx';
import { NumberField } from './NumberField.tsx';
import { Player } from './Player.tsx';
import { selecting, type JobState, type JobUpdate } from './state.ts';

const LAYERS: Record<Layer, string> = { operators: 'Operators', tasks: 'Tasks', subtasks: 'Subtasks' };

interface ToolbarProps {
  context: SceneContext;
  update(update: JobUpdate): void;
}

function FailurePicker({ context, update }: ToolbarProps) {
  const { model } = context;
  const failure = failureOf(context);
  const { vertex, index } = locate(model.plan, 'subtask' in failure ? failure.subtask : 0);
  const kind = 'subtask' in failure ? 'subtask' : 'taskManager';
  const pick = (kind: string, index = 0) =>
    update(selecting(kind === 'subtask' ? selectSubtask(model, vertex, index) : { type: 'taskManager', index }));
  const amount = kind === 'subtask' ? vertex.parallelism : model.run.schedule().taskManagers;
  return (
    <>
      <span class="optional">Fail</span>
      <Radios
        label="What fails"
        choices={{ subtask: 'Subtask', taskManager: 'TaskManager' }}
        value={kind}
        onPick={pick}
      />
      <NumberField
        key={kind}
        label={kind === 'subtask' ? `Index in ${shortName(vertex.head)}` : 'TaskManager number'}
        value={'subtask' in failure ? index : failure.taskManager}
        least={0}
        most={amount - 1}
        onPick={(index) => index !== undefined && pick(kind, index)}
        onRefuse={(before) => pick(kind, before)}
      />
    </>
  );
}

export function Toolbar({ view, context, onView, update }: ToolbarProps & { view: View; onView(view: View): void }) {
  const set = (change: Partial<JobState>) => update(() => change);
  const { model, step, phase } = context;
  // Where one layer is too large to draw, another may not be.
  if (isLayer(view)) return <Radios label="Layer" choices={LAYERS} value={view} onPick={onView} />;
  if (!canDraw(model.plan, view)) return null;
  if (view === 'failover') return <FailurePicker context={context} update={update} />;
  if (view === 'schedule')
    return (
      <Player
        noun="event"
        first={0}
        last={model.run.schedule().events.length}
        position={step}
        onMove={(step) => set({ step })}
        onReset={step === undefined ? undefined : () => set({ step: undefined })}
      />
    );
  if (model.plan.streamGraph.mode === 'streaming')
    return <span class="muted">One likely placement. Real runs vary.</span>;
  return (
    <Player
      noun="phase"
      first={1}
      last={model.run.phases().times.length}
      position={phaseOf(context) + 1}
      onMove={(position) => set({ phase: position - 1 })}
      onReset={phase === undefined ? undefined : () => set({ phase: undefined })}
    />
  );
}
