/** The changes to what an operator reads and how it keeps time, and what each does to a `Job`. */
import { duration } from '../text/duration.ts';
import { code } from '../text/wording.ts';
import type { Argument, Parameter } from './implementation.ts';
import type { CallKey, Job, Operator, Transformation } from './job.ts';
import type { TopicPartitions } from './operatorFacts.ts';

export type TimeChange = { call: CallKey } & (
  | { type: 'idleness'; seconds: number }
  /** Gives a source watermarks that stay so far behind the timestamps which its records already have. */
  | { type: 'watermarks'; secondsBehind: number }
  | { type: 'processingTime' }
  /** It changes nothing in the program, but says how a Kafka source's partitions are divided among its topics. */
  | { type: 'partitions'; topics: TopicPartitions[] }
);

const TYPES: Record<TimeChange['type'], true> = {
  idleness: true,
  watermarks: true,
  processingTime: true,
  partitions: true,
};

export const isTimeChange = (change: { type: string }): change is TimeChange => Object.hasOwn(TYPES, change.type);

/** The classes that `strategyBehind` names. */
export const STRATEGY_CLASSES = ['java.time.Duration', 'org.apache.flink.api.common.eventtime.WatermarkStrategy'];

export const strategyBehind = (seconds: number) =>
  `WatermarkStrategy.forBoundedOutOfOrderness(Duration.ofSeconds(${seconds}))`;

/** The savepoint check compares arguments, so it has to see the new one too. */
function withArgument(operator: Operator, parameter: Parameter, argument: Argument): Operator {
  const { implementation } = operator;
  const given = { ...implementation?.arguments, [parameter]: argument };
  return { ...operator, implementation: { ...implementation, arguments: given } };
}

function changed(operator: Operator, change: TimeChange): Operator {
  const { watermarks, implementation } = operator;
  switch (change.type) {
    case 'idleness': {
      const value = change.seconds * 1000;
      const idling = { ...operator, watermarks: watermarks && { ...watermarks, idleness: true } };
      return withArgument(idling, 'idleness', { value, text: duration(value) });
    }
    case 'watermarks': {
      // Where the source's reader may emit watermarks of its own, a strategy does not settle what it does.
      const generated = watermarks?.generated === undefined ? undefined : true;
      const value = strategyBehind(change.secondsBehind);
      return withArgument({ ...operator, watermarks: { ...watermarks, generated } }, 'watermarks', { value });
    }
    case 'processingTime': {
      const timed = { ...operator, implementation: { ...implementation, processingTime: true } };
      return operator.role === 'tagger' ? timed : { ...timed, waitsForWatermarks: false, needsTimestamps: false };
    }
    case 'partitions':
      return { ...operator, partitions: change.topics };
  }
}

/** Why the call that made `made` cannot take the change in any source, as a sentence. */
export function whyNoTimeChange(made: Transformation[], { type }: TimeChange): string | undefined {
  const operator = made.findLast((t) => t.type === 'operator');
  if (!operator) return 'Only an operator has such values.';
  const name = code(operator.handle);
  if (type === 'processingTime') return operator.kind.startsWith('window') ? undefined : `${name} is not a window.`;
  if (type === 'partitions')
    return operator.role === 'source' && operator.connector === 'kafka' ? undefined : `${name} does not read Kafka.`;
  if (operator.legacySource) return `${name} is a legacy source, which takes no \`WatermarkStrategy\`.`;
  if (type === 'watermarks') return operator.role === 'source' ? undefined : `${name} is not a source.`;
  return operator.watermarks ? undefined : `${name} makes no watermarks.`;
}

export function withTimeChange(job: Job, change: TimeChange): Job {
  const transformations = job.transformations.map((t) =>
    t.type === 'operator' && t.call === change.call ? changed(t, change) : t,
  );
  if (change.type !== 'watermarks' || !job.implementation) return { ...job, transformations };
  const { imports } = job.implementation;
  const lacking = STRATEGY_CLASSES.filter((name) => !imports.includes(name));
  return { ...job, transformations, implementation: { ...job.implementation, imports: [...imports, ...lacking] } };
}
