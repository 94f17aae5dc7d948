/** What a source's options and Java tell about what it reads. */
import type { Operator } from '../../../job/job.ts';
import { totalPartitions, type Connector, type SourceFacts } from '../../../job/operatorFacts.ts';
import { isKnown, type Origins } from '../../../job/origins.ts';
import { PARTITION_DISCOVERY } from '../../../flink/kafka.ts';
import { closing, masked } from '../../../text/javaText.ts';
import { javaOf, outerCalls, type Step } from './step.ts';

function ends(step: Step, { connector, bounded, legacySource }: Operator, origins: Origins): boolean | undefined {
  if (!isKnown(origins.bounded)) return undefined;
  // Flink cannot tell whether a legacy source ends, so `bounded: false` is only a default there.
  if (origins.bounded === 'observed') return legacySource && !bounded ? undefined : bounded;
  if (step.options.bounded !== undefined) return bounded;
  if (connector === 'kafka') return /\bset(?:B|Unb)ounded\b/.test(javaOf(step));
  if (connector === 'file') return !/\bmonitorContinuously\b/.test(javaOf(step));
  return connector === undefined ? undefined : connector === 'sequence';
}

function topicsOf({ node, options }: Step): SourceFacts['topics'] {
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
  // Only a comma before any bracket surely separates two topics. A later one may separate a call's arguments.
  return /^[^(]*,/.test(hidden.slice(start, end)) ? 'several' : undefined;
}

function partitionsOf({ node, options }: Step, connector: Connector | undefined): SourceFacts['partitions'] {
  if (typeof options.partitions !== 'object') return options.partitions;
  const byTopic = Array.from(options.partitions, ([topic, partitions]) => ({ topic, partitions }));
  // Another connector deals out its splits in its own way. A source that has topics and no body yet is taken for Kafka.
  const isKafka = connector === undefined ? !node.java : connector === 'kafka';
  return isKafka ? byTopic : totalPartitions(byTopic);
}

function discoversPartitions(step: Step): boolean | undefined {
  if (!step.node.java) return Number(step.properties?.get(PARTITION_DISCOVERY)) >= 0;
  const calls = outerCalls(javaOf(step));
  return /\bKafkaSource\..*builder\(\)/.test(calls) && !/\.setPropert(?:y|ies)\(/.test(calls) ? false : undefined;
}

/** Kafka's source leaves its offsets to checkpoints, unless its client commits them by itself or nothing does. */
function consumerGroupOf({ node, properties }: Step): string | undefined {
  const is = (key: string, value: string) => properties?.get(key)?.toLowerCase() === value;
  if (node.java || is('enable.auto.commit', 'true') || is('commit.offsets.on.checkpoint', 'false')) return undefined;
  return properties?.get('group.id');
}

/** `source` already has its `connector`. */
export function sourceFacts(step: Step, source: Operator, origins: Origins): SourceFacts {
  const isKafka = source.connector === 'kafka';
  return {
    partitions: partitionsOf(step, source.connector),
    topics: isKafka ? topicsOf(step) : undefined,
    ends: ends(step, source, origins),
    discoversPartitions: isKafka ? discoversPartitions(step) : undefined,
    consumerGroup: isKafka ? consumerGroupOf(step) : undefined,
  };
}
