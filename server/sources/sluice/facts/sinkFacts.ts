/** What a sink's options and Java tell about its commits. */
import { DEFAULT_TRANSACTION_TIMEOUT, LONGEST_TRANSACTION, TRANSACTION_TIMEOUT } from '../../../flink/kafka.ts';
import type { Operator } from '../../../job/job.ts';
import type { SinkFacts } from '../../../job/operatorFacts.ts';
import { isKnown, type Origins } from '../../../job/origins.ts';
import { javaOf, outerCalls, type Step } from './step.ts';

const GUARANTEES: [SinkFacts['delivery'], RegExp][] = [
  ['exactlyOnce', /\bEXACTLY_ONCE\b/],
  ['atLeastOnce', /\bAT_LEAST_ONCE\b/],
  ['none', /\bNONE\b/],
];

function deliveryOf(step: Step, { connector, role }: Operator, origins: Origins): SinkFacts['delivery'] {
  const java = javaOf(step);
  // A body replaces the built-in connector, so what it says comes first.
  const [named, ...others] = connector === 'kafka' ? GUARANTEES.filter(([, pattern]) => pattern.test(java)) : [];
  if (named) return others.length ? undefined : named[0];
  if (step.options.delivery) return step.options.delivery;
  if (connector) return connector === 'file' ? 'exactlyOnce' : undefined;
  // Kafka's sink has a Committer whatever its guarantee, so a Committer tells nothing where the code is unread.
  return role === 'writer' && step.options.committer && !java && isKnown(origins.code) ? 'exactlyOnce' : undefined;
}

/** In milliseconds. Unset: the sink is not Kafka's, or its Java does not show the timeout. */
function timeoutOf(step: Step): number | undefined {
  const java = step.node.java?.code;
  if (java === undefined) {
    // This is what `export` and `run` give a `kafka` sink that names no timeout.
    const builtIn = step.variant === 'kafka' ? LONGEST_TRANSACTION : undefined;
    return Number(step.properties?.get(TRANSACTION_TIMEOUT)) || builtIn;
  }
  const calls = outerCalls(javaOf(step));
  if (!/\bKafkaSink\..*builder\(\)/.test(calls) || calls.includes('.setKafkaProducerConfig(')) return undefined;
  const written = /(?:"transaction\.timeout\.ms"|\bTRANSACTION_TIMEOUT_CONFIG)\s*,\s*"(\d+)"\s*\)/.exec(java)?.[1];
  if (written) return Number(written);
  return calls.includes('.setProperty(') ? undefined : DEFAULT_TRANSACTION_TIMEOUT;
}

/** `sink` already has its `connector`. */
export function sinkFacts(step: Step, sink: Operator, origins: Origins): SinkFacts {
  const milliseconds = timeoutOf(step);
  // An import writes the property whether or not the job's author set it.
  const chosen = step.properties?.has(TRANSACTION_TIMEOUT) === true && isKnown(origins.code);
  return {
    delivery: deliveryOf(step, sink, origins),
    transactionTimeout: milliseconds && Number.isFinite(milliseconds) ? { milliseconds, chosen } : undefined,
  };
}
