import { explainReprieve } from '../explain/feasibility.ts';
import { explainStall } from '../explain/schedule.ts';
import { describeCluster, explainSlotsNeeded } from '../explain/slots.ts';
import type { Report } from '../findings/finding.ts';
import type { Planned, Rule } from '../findings/rule.ts';
import { aboutCluster, setTaskManagers } from '../fixes/settings.ts';
import { giveMoreSlots, lowerParallelismToFit } from '../fixes/slots.ts';
import { clusterOf } from '../flink/cluster.ts';
import { isScaledDown, obstaclesOf } from '../flink/feasibility/feasibility.ts';
import { fewestTaskManagers } from '../flink/feasibility/sizing.ts';
import { count, grouped } from '../text/wording.ts';

function describeShortage({ plan, feasibility }: Planned): string {
  const cluster = clusterOf(plan.job);
  const assumed = feasibility.unknowns.includes('slotsPerTaskManager')
    ? ', assuming the default of `taskmanager.numberOfTaskSlots`'
    : '';
  return `This job needs ${count(plan.summary.slotsNeeded, 'slot')} (${explainSlotsNeeded(plan)}), but the cluster has ${grouped(cluster.slots)} (${describeCluster(cluster)}${assumed}).`;
}

function report(context: Planned, isCertain: boolean, problem: string): Report {
  const { plan } = context;
  const taskManagers = fewestTaskManagers(plan);
  return {
    severity: isCertain ? 'error' : 'warning',
    message: `${problem} Use ${count(taskManagers, 'TaskManager')}, or lower the parallelism.`,
    subject: aboutCluster(context, 'taskManagers'),
    fixes: () => [setTaskManagers(context, taskManagers), ...lowerParallelismToFit(plan), ...giveMoreSlots(plan)],
  };
}

export const notEnoughSlots: Rule = {
  code: 'not-enough-slots',
  severity: 'error',
  summary: 'The cluster has fewer slots than the job needs.',
  explanation: `A streaming job needs, for each slot sharing group, as many slots as the group's widest task. A batch job
needs those of its largest pipelined region. With fewer than that in \`taskManagers\` times
\`taskmanager.numberOfTaskSlots\`, it waits for slots and then fails. Add TaskManagers or slots, or lower the parallelism.
It is a warning under the adaptive scheduler, which lowers the parallelism itself as long as each group gets a slot,
under 1.12's LazyFromSources, which starts a region piece by piece, and for a real job whose slots per TaskManager are
not known.

A batch job also hangs where each region would fit, but subtasks that cannot start or end hold the slots that others wait
for. That is a warning if it depends on which subtask ends first. It takes a simulation, which the editor runs for up to
20,000 subtasks, and the command line for larger jobs too.`,
  example: `job "Orders" (taskManagers: 2)

config {
  parallelism.default: 6
  taskmanager.numberOfTaskSlots: 4
}

source orders (kafka)
  |> keyBy(customer)
  |> process score (slotSharingGroup: "cpu")
  |> sink out (discard)`,

  *check(context) {
    const { plan, feasibility } = context;
    if (isScaledDown(plan))
      yield report(
        context,
        false,
        `${describeShortage(context)} The adaptive scheduler will run it at a lower parallelism.`,
      );
    for (const { isCertain, unless } of obstaclesOf(feasibility, 'tooFewSlots')) {
      const outcome = unless ? explainReprieve(plan, unless) : 'It will wait for the rest and then fail.';
      yield report(context, isCertain, `${describeShortage(context)} ${outcome}`);
    }
    for (const { isCertain, stall } of obstaclesOf(feasibility, 'slotsHeld'))
      yield report(context, isCertain, `This job ${isCertain ? 'hangs' : 'can hang'}. ${explainStall(plan, stall)}`);
  },
};
