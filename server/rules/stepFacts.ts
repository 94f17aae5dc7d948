/** What a step's options and Java tell about its connector. `undefined` is "not known", on which no rule builds a claim. */
import type { StepCall } from '../sources/sluice/compile/program.ts';
import { isBounded, isLegacy } from '../sources/sluice/compile/transformations.ts';
import { isFromPlan, type Job } from '../job/job.ts';
import { masked } from '../text/javaText.ts';

/** The step's body, without its comments and the text of its literals. */
export const javaOf = ({ node }: StepCall) => masked(node.java?.code ?? '').trim();

/** The outermost calls of an expression that is already masked: `a.b(c(d)).e(f)` gives `a.b().e()`. */
export function outerCalls(java: string): string {
  let [calls, depth] = ['', 0];
  for (const part of java.split(/([()])/)) {
    if (part === ')') depth--;
    if (!depth) calls += part;
    if (part === '(') depth++;
  }
  return calls.replace(/[\s;]+/g, '');
}

/** A literal call chain, which may make more calls than the step's own. */
export const isCallChain = (java: string) => /^(?:\$1\s*)?\./.test(java);

const CONNECTORS = {
  kafka: /^(?:new)?(?:\w+\.)*(?:KafkaSource|KafkaSink|FlinkKafka(?:Consumer|Producer))\b/,
  file: /^(?:\w+\.)*(?:FileSource|FileSink|StreamingFileSink)\./,
  sequence: /^new(?:\w+\.)*NumberSequenceSource\(/,
};

/** The connector of a source or sink: the one that its body builds, else the one that it names. */
export function connectorOf(step: StepCall): string | undefined {
  const calls = outerCalls(javaOf(step));
  const built = Object.entries(CONNECTORS).find(([, pattern]) => pattern.test(calls))?.[0];
  return built ?? (step.variant === 'custom' ? undefined : step.variant);
}

/** Whether a source comes to an end by itself. */
export function ends(job: Job, step: StepCall): boolean | undefined {
  // Neither a plan nor a legacy source's class shows it, so there the file holds a default.
  if (isFromPlan(job)) return undefined;
  if (job.imported) return isBounded(step) || (isLegacy(step) ? undefined : false);
  if (step.options.bounded !== undefined) return isBounded(step);
  const [connector, java] = [connectorOf(step), javaOf(step)];
  if (connector === 'kafka') return /\bset(?:B|Unb)ounded\b/.test(java);
  if (connector === 'file') return !/\bmonitorContinuously\b/.test(java);
  return connector === undefined ? undefined : connector === 'sequence';
}
