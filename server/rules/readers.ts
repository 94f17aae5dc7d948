/** How a source's `partitions` fall to its subtasks, as far as the file tells. */
import type { StepCall } from '../sources/sluice/compile/program.ts';
import { isLegacy } from '../sources/sluice/compile/transformations.ts';
import type { Job } from '../job/job.ts';
import { firstReader, partitionsByReader } from '../flink/kafka.ts';
import { VERSIONS } from '../job/versions.ts';
import { closing, masked } from '../text/javaText.ts';
import { connectorOf, javaOf, outerCalls } from './stepFacts.ts';

export type Readers = { partitions: number } & (
  | {
      /** One topic, or splits that are dealt out in turn. With the topic's name, `counts` is by subtask. */
      type: 'even';
      counts?: Float64Array;
    }
  | { type: 'byTopic'; topics: Map<string, number>; counts: Float64Array }
  | {
      /** One number for several topics. Without `topics`, not even their names are known. */
      type: 'total';
      topics?: string[];
      /** However the partitions are divided among the topics. */
      idleAtLeast: number;
    }
  | { type: 'otherTopics'; topics: string[] }
);

/** The topics that a Kafka source reads: their names, `several` that cannot be named, or nothing known. */
function topicsOf({ node, options }: StepCall): string[] | 'several' | undefined {
  if (!node.java) return options.topic === undefined ? undefined : [options.topic];
  const java = node.java.code;
  const hidden = masked(java);
  if (/\bsetTopicPattern\b/.test(hidden)) return 'several';
  const call = /\bsetTopics\s*\((?:\s*(?:\w+\.)*(?:List\.of|Arrays\.asList)\s*\()?/.exec(hidden);
  if (!call) return undefined;
  const start = call.index + call[0].length;
  const end = closing(java, start - 1);
  const items = [...hidden.slice(start, end).matchAll(/[^,]+/g)].map(({ 0: item, index }) =>
    java.slice(start + index + item.search(/\S|$/), start + index + item.trimEnd().length),
  );
  if (items.length && items.every((item) => /^"[\w.-]+"$/.test(item)))
    return [...new Set(items.map((item) => item.slice(1, -1)))];
  // A comma inside a call's brackets parts no topics.
  return /^[^(]*,/.test(hidden.slice(start, end)) ? 'several' : undefined;
}

export function readersOf(step: StepCall, parallelism: number): Readers | undefined {
  const written = step.options.partitions;
  if (written === undefined) return undefined;
  const connector = connectorOf(step);
  const topics = connector === 'kafka' ? topicsOf(step) : undefined;
  if (typeof written !== 'number') {
    const partitions = [...written.values()].reduce((sum, count) => sum + count, 0);
    // The rule of assignment is Kafka's. Another connector may have its own.
    if (connector === undefined ? step.node.java : connector !== 'kafka') return { type: 'even', partitions };
    if (Array.isArray(topics) && (topics.length !== written.size || !topics.every((topic) => written.has(topic))))
      return { type: 'otherTopics', partitions, topics };
    const counts = partitionsByReader(written, parallelism);
    return written.size > 1
      ? { type: 'byTopic', partitions, topics: written, counts }
      : { type: 'even', partitions, counts };
  }
  if (topics === 'several')
    return { type: 'total', partitions: written, idleAtLeast: Math.max(0, parallelism - written) };
  if (topics === undefined) return { type: 'even', partitions: written };
  if (topics.length === 1)
    return {
      type: 'even',
      partitions: written,
      counts: partitionsByReader(new Map([[topics[0]!, written]]), parallelism),
    };
  // Every topic has a partition 0, so topics that start at the same subtask put that many on it.
  const doubled = topics.length - new Set(topics.map((topic) => firstReader(topic, parallelism))).size;
  const reached = Math.max(written, topics.length) - doubled;
  return { type: 'total', partitions: written, topics, idleAtLeast: Math.max(0, parallelism - reached) };
}

/** How many subtasks are known to have no partition. */
export function idleReaders(readers: Readers, parallelism: number): number {
  if (readers.type === 'byTopic') return readers.counts.reduce((idle, count) => idle + Number(!count), 0);
  if (readers.type === 'even') return Math.max(0, parallelism - readers.partitions);
  return readers.type === 'total' ? readers.idleAtLeast : 0;
}

export const DISCOVERY = 'partition.discovery.interval.ms';

/** Whether an endless source's subtasks that have no partition finish. Unset: its Java does not show it. */
export function idleReadersFinish({ version }: Job, step: StepCall): boolean | undefined {
  if (!VERSIONS[version].idleKafkaReadersFinish || connectorOf(step) !== 'kafka' || isLegacy(step)) return false;
  if (!step.node.java) return !(Number(step.properties?.get(DISCOVERY)) >= 0);
  const calls = outerCalls(javaOf(step));
  return (/\bKafkaSource\..*builder\(\)/.test(calls) && !/\.setPropert(?:y|ies)\(/.test(calls)) || undefined;
}
