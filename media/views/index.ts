import { NOT_SIMULATED_NOTE } from '../../server/explain/schedule.ts';
import type { Plan } from '../../server/flink/plan.ts';
import { canSimulate } from '../../server/flink/scheduler/schedule.ts';
import type { Model } from '../model/model.ts';
import { resolve, selectOperator, type Focus, type Selection } from '../model/selection.ts';
import { isLayer, type View } from '../model/view.ts';
import { jobEdgeOf } from '../words/labels.ts';
import { grouped } from '../../server/text/wording.ts';
import type { Scene, SceneContext } from '../drawing/scene.ts';
import { failoverScene } from './failover.tsx';
import { operatorsScene } from './operators.tsx';
import { scheduleScene } from './schedule.tsx';
import { slotsScene } from './slots.tsx';
import { subtasksScene } from './subtasks.tsx';
import { tasksScene } from './tasks.tsx';

/** Of the boxes of a graph, and of its edges. */
const MOST_DRAWN = 20_000;

const SCENES: Record<View, { title: string; draw(context: SceneContext): Scene }> = {
  operators: { title: 'Stream graph', draw: operatorsScene },
  tasks: { title: 'Job graph', draw: tasksScene },
  subtasks: { title: 'Execution graph', draw: subtasksScene },
  slots: { title: 'Slots', draw: slotsScene },
  schedule: { title: 'Schedule', draw: scheduleScene },
  failover: { title: 'Failover', draw: failoverScene },
};

export const titleOf = (view: View) => SCENES[view].title;

/** Why the view's graph is not drawn, if it is too large. Slots and the schedule have no edges, and fold what is alike. */
export function sizeRefusal({ streamGraph, jobGraph }: Plan, view: View): string | undefined {
  if (view === 'slots' || view === 'schedule') return undefined;
  const counts: [what: string, amount: number][] =
    view === 'operators'
      ? [
          ['edges', streamGraph.edges.length],
          ['operators', streamGraph.nodes.length],
        ]
      : [
          ['edges between tasks', jobGraph.edges.length],
          ['tasks', jobGraph.vertices.length],
        ];
  const [what, amount] = counts.find(([, each]) => each > MOST_DRAWN) ?? [];
  return amount === undefined
    ? undefined
    : `This job has ${grouped(amount)} ${what}, and Sluice's limit for a drawing is ${grouped(MOST_DRAWN)}.`;
}

function refusalOf(plan: Plan, view: View): string | undefined {
  const simulates =
    view === 'schedule' || view === 'failover' || (view === 'slots' && plan.streamGraph.mode === 'batch');
  return simulates && !canSimulate(plan) ? NOT_SIMULATED_NOTE : sizeRefusal(plan, view);
}

export const canDraw = (plan: Plan, view: View) => refusalOf(plan, view) === undefined;

/** Where a view does not draw the selected edge, the operator that it leads to stands in. */
export function focusIn(view: View, model: Model, selection: Selection | undefined): Focus {
  const focus = resolve(model, selection);
  const { edge } = focus;
  if (!edge || view === 'operators') return focus;
  return isLayer(view) && jobEdgeOf(model, edge) ? focus : resolve(model, selectOperator(model, edge.target));
}

export function drawScene(view: View, context: SceneContext): Scene {
  const headline = refusalOf(context.model.plan, view);
  if (headline) return { width: 0, height: 0, items: [], headline };
  return SCENES[view].draw(context);
}
