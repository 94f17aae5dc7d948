/** Ways out for a job that has too few slots. */
import type { Proposal } from '../findings/finding.ts';
import { clusterOf } from '../flink/cluster.ts';
import { planJob, type Plan } from '../flink/plan.ts';
import { fewestSlotsPerTaskManager, hasEnoughSlots } from '../flink/feasibility/sizing.ts';
import { applyChanges } from '../job/applyChanges.ts';
import type { Change } from '../job/change.ts';
import { settingAbove } from '../job/settingChanges.ts';
import { setValues } from './operators.ts';
import { setKey, setKeys } from './settings.ts';

const DEFAULT = 'parallelism.default';

/** One limit for all operators, so that those of equal parallelism stay so. */
function capParallelism({ job, streamGraph }: Plan, most: number): Change[] {
  const above = streamGraph.nodes.filter(({ parallelism }) => parallelism > most);
  const viaDefault = !settingAbove(job, DEFAULT);
  const oneByOne = above.filter(
    ({ parallelismOrigin: origin }) => origin === 'own' || (origin === 'config' && !viaDefault),
  );
  const calls = new Map(oneByOne.map(({ operator }) => [operator.call, operator]));
  const changes = [...calls.values()].map((operator) => setValues(operator, { parallelism: most }));
  const followsDefault = above.some(({ parallelismOrigin }) => parallelismOrigin === 'config');
  return viaDefault && followsDefault ? [...changes, setKey(DEFAULT, most)] : changes;
}

export function lowerParallelismToFit(plan: Plan): Proposal[] {
  let [fits, tooMany] = [0, clusterOf(plan.job).slots + 1];
  while (tooMany - fits > 1) {
    const most = Math.floor((fits + tooMany) / 2);
    if (hasEnoughSlots(planJob(applyChanges(plan.job, capParallelism(plan, most))))) fits = most;
    else tooMany = most;
  }
  const title = `Lower the parallelism to ${fits}, the most that fits`;
  return fits ? [{ title, changes: capParallelism(plan, fits) }] : [];
}

export function giveMoreSlots(plan: Plan): Proposal[] {
  const { taskManagers } = plan.job;
  if (taskManagers === undefined) return [];
  const slots = fewestSlotsPerTaskManager(plan, taskManagers);
  return [setKeys(`Give each TaskManager ${slots} slots`, { 'taskmanager.numberOfTaskSlots': slots })];
}
