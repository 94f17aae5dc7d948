/** When the question "What if this fails?" has no answer. */
import type { Failure } from '../flink/scheduler/failover.ts';
import type { Feasibility } from '../flink/feasibility/feasibility.ts';
import type { Plan } from '../flink/plan.ts';
import { simulate, type Schedule } from '../flink/scheduler/schedule.ts';
import { count } from '../text/wording.ts';
import { explainFeasibility } from './feasibility.ts';
import { explainStall } from './schedule.ts';

/** Unset where `failOver` gives a true answer. `undisturbed` is the run without the failure. */
export function whyNoFailover(
  plan: Plan,
  feasibility: Feasibility,
  failure: Failure,
  undisturbed: Schedule = simulate(plan),
): string | undefined {
  const { verdict, obstacles } = feasibility;
  if (obstacles[0]?.isCertain)
    return `Nothing restarts: the job does not run. ${explainFeasibility(plan, { ...feasibility, verdict: 'fails' }).text}`;
  if (verdict === 'scalesDown')
    return 'What restarts is unknown: the adaptive scheduler lowers the parallelism to fit the cluster, which Sluice does not simulate.';
  if (undisturbed.stall)
    return `What restarts is unknown: the simulated run stalls by itself. ${explainStall(plan, undisturbed.stall)}`;
  const { taskManagers } = undisturbed;
  if ('taskManager' in failure && failure.taskManager >= taskManagers)
    return `Nothing restarts: there is no TaskManager ${failure.taskManager}. The job has ${count(taskManagers, 'TaskManager')}, and they count from 0.`;
  return undefined;
}
