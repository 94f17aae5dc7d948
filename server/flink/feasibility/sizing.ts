/** The smallest cluster that has slots enough for a job. */
import type { Job } from '../../job/job.ts';
import { clusterOf } from '../cluster.ts';
import { MOST_SIMULATED_WHILE_TYPING } from './feasibility.ts';
import { slotShortage } from './obstacles.ts';
import type { Plan } from '../plan.ts';

/** At its full parallelism, and without waiting for slots that it holds itself. */
export function hasEnoughSlots(plan: Plan): boolean {
  return !slotShortage(plan, plan.summary.subtasks <= MOST_SIMULATED_WHILE_TYPING);
}

/** The least number of units, of `unit` slots each, that is enough on the cluster that `jobWith` makes of them. */
function fewestUnits(plan: Plan, unit: number, jobWith: (units: number) => Job): number {
  const least = Math.ceil(plan.summary.slotsNeeded / unit);
  let [tooFew, enough] = [least - 1, Math.ceil(plan.summary.slots / unit)];
  for (let tried = least; enough - tooFew > 1; tried = Math.floor((tooFew + enough) / 2))
    if (hasEnoughSlots({ ...plan, job: jobWith(tried) })) enough = tried;
    else tooFew = tried;
  return enough;
}

export function fewestTaskManagers(plan: Plan): number {
  const { job } = plan;
  return fewestUnits(plan, clusterOf(job).slotsPerTaskManager, (taskManagers) => ({ ...job, taskManagers }));
}

export function fewestSlotsPerTaskManager(plan: Plan, taskManagers: number): number {
  const { job } = plan;
  return fewestUnits(plan, taskManagers, (slots) => ({
    ...job,
    taskManagers,
    config: { ...job.config, 'taskmanager.numberOfTaskSlots': slots },
  }));
}
