/** Why an edge does not chain, in words. */
import type { ChainBreak } from '../flink/chaining.ts';
import type { Partitioner } from '../job/job.ts';
import type { Plan } from '../flink/plan.ts';
import type { StreamEdge } from '../flink/streamGraph.ts';
import { code, grouped, nameOf } from '../text/wording.ts';

export const EXCHANGE_STEP: Record<Partitioner, string> = {
  FORWARD: 'forward',
  REBALANCE: 'rebalance',
  RESCALE: 'rescale',
  SHUFFLE: 'shuffle',
  BROADCAST: 'broadcast',
  GLOBAL: 'global',
  HASH: 'keyBy',
  CUSTOM: 'partitionCustom',
};

export function explainBreak(reason: ChainBreak, edge: StreamEdge): string {
  const { source, target } = edge;
  const [from, to] = [nameOf(source.operator), nameOf(target.operator)];
  switch (reason) {
    case 'exchange':
      return target.operator.kind === 'windowAll'
        ? '`windowAll` gathers every record in one subtask'
        : `${code(EXCHANGE_STEP[edge.partitioner])} redistributes the records`;
    case 'parallelism':
      return `parallelism changes from ${grouped(source.parallelism)} to ${grouped(target.parallelism)}`;
    case 'severalInputs':
      return target.operator.inputs.length > 1
        ? `${to} has ${target.operator.inputs.length} inputs`
        : `${to} reads a union of ${grouped(target.inEdges.length)} streams`;
    case 'blocking':
      return target.operator.role === 'committer'
        ? 'in batch a committer waits for its writer'
        : 'the exchange is blocking';
    case 'slotSharingGroup':
      return `the slot sharing group changes from ${code(source.slotSharingGroup)} to ${code(target.slotSharingGroup)}`;
    case 'targetIsHead':
      return `${to} has \`chaining: head\``;
    case 'targetNeverChains':
      return `${to} has \`chaining: never\``;
    case 'sourceNeverChains':
      return `${from} has \`chaining: never\``;
    case 'maxParallelism':
      return `max parallelism changes from ${source.maxParallelism ?? 'unset'} to ${target.maxParallelism ?? 'unset'}`;
    case 'legacySource':
      return `${target.operator.kind === 'async' ? 'an async operator' : "a sink's writer"} cannot run in a legacy source's thread`;
    case 'chainingDisabled':
      return 'operator chaining is switched off';
  }
}

/** Every reason why the edge does not chain; empty when it does. */
export function explainBreaks({ jobGraph }: Plan, edge: StreamEdge): string[] {
  return jobGraph.chaining.breaks[edge.index]!.map((reason) => explainBreak(reason, edge));
}
