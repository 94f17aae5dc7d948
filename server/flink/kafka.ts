/** Kafka's connector: its transactions, and how `KafkaSourceEnumerator` and `FlinkKafkaConsumer` deal out partitions. */
import { javaHashCode } from './keyGroups.ts';

export const PARTITION_DISCOVERY = 'partition.discovery.interval.ms';

export const TRANSACTION_TIMEOUT = 'transaction.timeout.ms';

/** What `KafkaSink` asks for unless it is told otherwise. */
export const DEFAULT_TRANSACTION_TIMEOUT = 3_600_000;

/** The default of a broker's `transaction.max.timeout.ms`. */
export const LONGEST_TRANSACTION = 900_000;

/** The subtask that reads the topic's partition 0. Its other partitions go to the following subtasks, in a circle. */
export function firstReader(topic: string, parallelism: number): number {
  return (Math.imul(javaHashCode(topic, 'string'), 31) & 0x7fffffff) % parallelism;
}

/** By subtask: how many partitions it reads. Each topic is dealt out without regard to the others. */
export function partitionsByReader(topics: ReadonlyMap<string, number>, parallelism: number): Float64Array {
  // First each entry holds the difference from the one before it, so that a topic costs the same at any parallelism.
  const counts = new Float64Array(parallelism + 1);
  for (const [topic, partitions] of topics) {
    const start = firstReader(topic, parallelism);
    const end = start + (partitions % parallelism);
    counts[0]! += Math.floor(partitions / parallelism) + Math.floor(end / parallelism);
    counts[start]!++;
    counts[end % parallelism]!--;
  }
  for (let reader = 1; reader < parallelism; reader++) counts[reader]! += counts[reader - 1]!;
  return counts.subarray(0, parallelism);
}
