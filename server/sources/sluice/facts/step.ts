/** A step as the readers of facts see it, and the little that they read of any Java. */
import type { Kind, OptionValues } from '../../../../grammar/catalogue.ts';
import type { Connector } from '../../../job/operatorFacts.ts';
import { masked } from '../../../text/javaText.ts';

export interface Step {
  kind: Kind;
  variant?: string;
  options: OptionValues;
  properties?: Map<string, string>;
  node: { name?: { text: string }; java?: { code: string } };
}

/** The step's body, without its comments and the text of its literals. */
export const javaOf = ({ node }: Step) => (node.java ? masked(node.java.code).trim() : '');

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

/** Its body is like `.map(f).name("x")`, and so may make more calls than the step's own. */
export const hasCallChain = (step: Step) => step.node.java !== undefined && /^(?:\$1\s*)?\./.test(javaOf(step));

const BUILDERS: [Connector, RegExp][] = [
  ['kafka', /^(?:new)?(?:\w+\.)*(?:KafkaSource|KafkaSink|FlinkKafka(?:Consumer|Producer))\b/],
  ['file', /^(?:\w+\.)*(?:FileSource|FileSink|StreamingFileSink)\./],
  ['sequence', /^new(?:\w+\.)*NumberSequenceSource\(/],
];

const BUILT_IN: Connector[] = ['kafka', 'file', 'sequence', 'socket', 'print', 'discard'];

/** The connector of a source or sink: the one that its body builds, else the one that it names. */
export function connectorOf(step: Step): Connector | undefined {
  const calls = step.node.java && outerCalls(javaOf(step));
  const built = calls ? BUILDERS.find(([, pattern]) => pattern.test(calls))?.[0] : undefined;
  return built ?? BUILT_IN.find((connector) => connector === step.variant);
}
