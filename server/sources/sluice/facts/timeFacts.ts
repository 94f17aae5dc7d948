/** What a step's options and Java tell about watermarks and the windows that wait for them. */
import { STEPS } from '../../../../grammar/catalogue.ts';
import type { Operator } from '../../../job/job.ts';
import type { TimeFacts, Watermarks } from '../../../job/operatorFacts.ts';
import { isKnown, type Origins } from '../../../job/origins.ts';
import { masked } from '../../../text/javaText.ts';
import { hasCallChain, javaOf, outerCalls, type Step } from './step.ts';

/** The step's Java is still to be written. A job with such a step is a sketch, and may lack its watermarks too. */
export function lacksBody({ node, kind, variant }: Step): boolean {
  if (node.java) return false;
  return kind === 'source' ? variant === 'custom' : kind === 'keyBy' || STEPS[kind].category === 'operator';
}

const FLINK_STRATEGY =
  /^(?:[\w.]*WatermarkStrategy\.(?:<.*>)?)?(noWatermarks|forMonotonousTimestamps|forBoundedOutOfOrderness)\(\)(?:\.with(?:TimestampAssigner|Idleness|WatermarkAlignment)\(\))*$/;

/** Only a strategy that is put together on the spot, from Flink's own parts, shows what it lacks. */
function readStrategy(java: string): Watermarks {
  const calls = outerCalls(java);
  const generator = FLINK_STRATEGY.exec(calls)?.[1];
  if (!generator) return { idleness: /\bwithIdleness\b/.test(java) || undefined };
  return {
    generated: generator !== 'noWatermarks',
    idleness: calls.includes('.withIdleness('),
    timestamps: calls.includes('.withTimestampAssigner('),
  };
}

function ofSource(step: Step, { connector, legacySource }: Operator, origins: Origins): Watermarks {
  const java = javaOf(step);
  const written = step.options.watermarks;
  // In a sketch, a source that names no strategy is taken to get a plain one later.
  const unwritten = { generated: origins.watermarks === 'assumed', idleness: false, timestamps: false };
  const strategy = written ? readStrategy(masked(written)) : unwritten;
  const isLeftToStrategy =
    step.variant === 'socket' || (!legacySource && !hasCallChain(step) && (!java || connector !== undefined));
  if (isLeftToStrategy) return strategy;
  // A reader of one's own can emit watermarks, or call itself idle, whatever its strategy.
  return { idleness: strategy.idleness || /\bwithIdleness\b/.test(java) || undefined };
}

function beforeIdleness(step: Step, operator: Operator, origins: Origins): Watermarks {
  const observed = step.options.observedWatermarks;
  if (!isKnown(origins.code)) return observed ? { generated: observed === 'generated', idleness: false } : {};
  if (step.kind === 'source') return ofSource(step, operator, origins);
  return step.node.java ? readStrategy(javaOf(step)) : { generated: true, idleness: false };
}

/** For a source, which already has its `connector`, or a `watermarks` step. */
export function watermarksOf(step: Step, operator: Operator, origins: Origins): Watermarks {
  const watermarks = beforeIdleness(step, operator, origins);
  return step.options.idleness === undefined ? watermarks : { ...watermarks, idleness: true };
}

const EVENT_TIME_ASSIGNER =
  /\.\s*window(?:All)?\s*\(\s*(?:\w+\.)*(?:(?:Tumbling|Sliding)EventTimeWindows|EventTimeSessionWindows)\b/;

/** The body names the window's assigner, in place of the step's options. */
export const hasOwnAssigner = (step: Step) =>
  hasCallChain(step) && /\.(?:countW|timeW|w)indow(?:All)?\(/.test(outerCalls(javaOf(step)));

export function windowFacts(step: Step): TimeFacts {
  const java = javaOf(step);
  const hasOwnTrigger = hasCallChain(step) && /\.\s*trigger\s*\((?!\s*EventTimeTrigger\b)/.test(java);
  const [inEventTime, isSession] = hasOwnAssigner(step)
    ? [EVENT_TIME_ASSIGNER.test(java), /\bEventTimeSessionWindows\b/.test(java)]
    : [step.options.time !== 'processing', step.variant === 'session'];
  return { waitsForWatermarks: inEventTime && !hasOwnTrigger, needsTimestamps: inEventTime && !isSession };
}
