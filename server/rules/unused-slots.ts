import { describeCluster } from '../explain/slots.ts';
import { clusterOf } from '../flink/cluster.ts';
import { knowsItsSlots } from '../flink/feasibility/obstacles.ts';
import { slotCounts } from '../flink/placement.ts';
import { count, grouped } from '../text/wording.ts';
import { aboutCluster, setTaskManagers } from '../fixes/settings.ts';
import type { Rule } from '../findings/rule.ts';

export const unusedSlots: Rule = {
  code: 'unused-slots',
  severity: 'info',
  summary: 'Whole TaskManagers stay empty.',
  explanation: `Unless \`taskmanager.load-balance.mode\` is \`SLOTS\`, Flink fills one TaskManager before it takes a slot of
the next, and those that it does not reach run nothing. Start fewer, or raise the parallelism. If they are spares for a
quick failover, silence the finding.`,
  example: `job "Orders" (taskManagers: 4)

config {
  parallelism.default: 8
  taskmanager.numberOfTaskSlots: 4
}

source orders (kafka) |> sink out (discard)`,

  *check(context) {
    const { job, summary, streamGraph } = context.plan;
    const cluster = clusterOf(job);
    // In reactive mode a job takes every slot.
    if (
      !cluster.taskManagers ||
      !summary.slots ||
      !context.complete ||
      job.config['scheduler-mode'] ||
      !knowsItsSlots(job)
    )
      return;
    const used = slotCounts(cluster, summary.slots).length;
    const empty = cluster.taskManagers - used;
    if (!empty) return;
    const assumed = context.feasibility.unknowns.includes('parallelism') ? 'at the assumed parallelism, ' : '';
    yield {
      message: `${count(empty, 'TaskManager stays', 'TaskManagers stay')} empty: ${assumed}this job uses ${streamGraph.mode === 'batch' ? 'at most ' : ''}${grouped(summary.slots)} of the cluster's ${count(cluster.slots, 'slot')} (${describeCluster(cluster)}). Use ${count(used, 'TaskManager')}, or raise the parallelism.`,
      subject: aboutCluster(context, 'taskManagers'),
      fixes: () => [setTaskManagers(context, used)],
    };
  },
};
