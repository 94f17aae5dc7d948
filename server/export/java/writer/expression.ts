/** A Java expression for a stream: a start, and the calls on it, which are laid out one a line. */

export interface Expression {
  head: string;
  calls: string[];
}

/** A stream as a step receives it. */
export interface Input extends Expression {
  /** On a `KeyedStream`: the stream before `keyBy`, and its arguments, for a window join. */
  key?: { from: Expression; selector?: string };
  broadcastState?: boolean;
}

/** Every step but a source has an input. */
export type Inputs = [Input, ...Input[]];

export const isFed = (inputs: Input[]): inputs is Inputs => inputs.length > 0;

export const start = (head: string): Expression => ({ head, calls: [] });

export const then = ({ head, calls }: Expression, ...more: string[]): Expression => ({
  head,
  calls: [...calls, ...more],
});

export const inline = ({ head, calls }: Expression) => head + calls.join('');

export const indented = (text: string, columns: number) => text.replace(/\n(?=.)/g, `\n${' '.repeat(columns)}`);

/** The first call stays beside a plain variable: `env.fromSource(...)`. */
export function laidOut({ head, calls }: Expression): string {
  const [first = '', ...rest] = /[()]/.test(head) ? ['', ...calls] : calls;
  return indented([head + first, ...rest].join('\n'), 8);
}

export const argumentList = (...values: (string | undefined)[]) => values.filter(Boolean).join(', ');
