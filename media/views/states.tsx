/** Each task's subtasks by their execution state, for stepping through the scheduler's events. */
import type { JobVertex } from '../../server/flink/jobGraph.ts';
import { EXECUTION_STATES, type ExecutionState } from '../../server/flink/scheduler/events.ts';
import { grouped } from '../../server/text/wording.ts';
import type { Item, SceneContext } from '../drawing/scene.ts';
import { FONT_SIZES, Text, widthOf } from '../drawing/Text.tsx';
import { shortTaskName, taskNumber } from '../words/labels.ts';
import type { Box } from '../layout/geometry.ts';
import { numberOf } from '../model/run.ts';
import { selectTask } from '../model/selection.ts';

/** Narrower subtasks are counted by state instead. */
const NARROWEST = 34;

const STATE_TONES: Record<ExecutionState, string> = {
  CREATED: 'muted',
  SCHEDULED: 'hue-3',
  DEPLOYING: 'hue-2',
  INITIALIZING: 'hue-4',
  RUNNING: 'hue-1',
  FINISHED: 'hue-0',
  CANCELED: 'muted',
  FAILED: 'error',
};

/** `states` are those of the whole job; the row's cells start at `left`. */
export function statesItem(
  { model, focus }: SceneContext,
  vertex: JobVertex,
  states: ExecutionState[],
  box: Box,
  left: number,
): Item {
  const room = box.x + box.width - left + 2;
  const y = box.y + box.height / 2;
  const cellsOf = () => {
    const first = numberOf(model.plan, vertex);
    const own = states.slice(first, first + vertex.parallelism);
    if (own.length * NARROWEST <= room) return own.map((state) => ({ state, prefix: '' }));
    const tally = EXECUTION_STATES.map((state) => ({ state, amount: own.filter((other) => other === state).length }));
    return tally.flatMap(({ state, amount }) => (amount ? [{ state, prefix: `${grouped(amount)} ` }] : []));
  };
  const label = `Task ${taskNumber(vertex)}: ${vertex.name}`;
  return {
    box,
    targets: [
      { box, selection: selectTask(model, vertex), label, selected: focus.type === 'task' && focus.vertex === vertex },
    ],
    draw: () => (
      <g>
        <Text x={box.x + 4} y={y} width={left - 12} small>
          {shortTaskName(vertex)}
        </Text>
        {cellsOf().map(({ state, prefix }, place, cells) => {
          const width = room / cells.length - 2;
          const x = left + place * (width + 2);
          const name = widthOf(prefix + state, FONT_SIZES.small) < width - 4 ? state : state.slice(0, 3);
          return (
            <g class={`state ${STATE_TONES[state]}`}>
              <rect
                x={x}
                y={box.y + 2}
                width={width}
                height={box.height - 4}
                rx={3}
                class={state === 'CREATED' ? 'line dotted' : 'tint border'}
              />
              <Text x={x + width / 2} y={y} width={width} anchor="middle" small class={state === 'CREATED' && 'muted'}>
                {prefix + name}
              </Text>
            </g>
          );
        })}
      </g>
    ),
  };
}
