/** How one edge gets an exchange, and whether that may reorder its records. */
import type { Planned } from '../findings/rule.ts';
import type { StreamEdge, StreamNode } from '../flink/streamGraph.ts';
import type { Change } from '../job/change.ts';
import type { Partition, Partitioner } from '../job/job.ts';

/** Unset for an edge that Flink makes itself, inside one call. */
export function addExchange({ target, input }: StreamEdge, partitioner: Partitioner): Change | undefined {
  const { role, call } = target.operator;
  return role === 'committer' || role === 'tagger' ? undefined : { type: 'addExchange', call, input, partitioner };
}

export function replaceExchange({ call }: Partition, partitioner: Partitioner): Change {
  return { type: 'replaceExchange', call, partitioner };
}

/** The sources that seem to emit a database's changes in their order, and every operator after them. */
export function findChangelogs({ plan }: Planned): Set<StreamNode> {
  const changelogs = new Set<StreamNode>();
  for (const node of plan.streamGraph.nodes)
    if (node.operator.changelog || node.inEdges.some(({ source }) => changelogs.has(source))) changelogs.add(node);
  return changelogs;
}
