/** Flink's words for how records go from one task to the next. */
import type { Partitioner, ResultType } from '../../job/observed.ts';

/** The second spellings are those of the DataSet API. */
const STRATEGIES: [RegExp, Partitioner][] = [
  [/^(?:FORWARD|Forward)$/, 'FORWARD'],
  [/^(?:REBALANCE|Rebalance|Redistribute)$/, 'REBALANCE'],
  [/^RESCALE$/, 'RESCALE'],
  [/^SHUFFLE$/, 'SHUFFLE'],
  [/^(?:BROADCAST$|Broadcast)/, 'BROADCAST'],
  [/^GLOBAL$/, 'GLOBAL'],
  [/^(?:HASH(?:$|\[)|Hash Partition)/, 'HASH'],
  [/^(?:CUSTOM$|Custom Partition|Range Partition)/, 'CUSTOM'],
];

/** Unset for a connector's own partitioner, which may go by any name. */
export const partitionerOf = (shipStrategy: string) => STRATEGIES.find(([pattern]) => pattern.test(shipStrategy))?.[1];

/** `type` names a `ResultPartitionType`, in either case. */
export function resultTypeOf(type: string): ResultType {
  return /^pipelined/i.test(type) ? 'pipelined' : /^hybrid/i.test(type) ? 'hybrid' : 'blocking';
}
