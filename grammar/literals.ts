/** Reads the value of a single token. */
import type { IToken } from 'chevrotain';
import type { DurationValue, Java, NumberValue, StringValue, SyntaxProblem } from './syntax.ts';
import { replacing } from './mistakes.ts';
import { isClosed, wordOf, WrongQuoted } from './tokens.ts';

type TextReport = (problem: SyntaxProblem) => void;

const UNITS = new Map([
  ['ms', 1],
  ['s', 1000],
  ['m', 60_000],
  ['h', 3_600_000],
  ['d', 86_400_000],
]);

export function readNumeral(token: IToken, report: TextReport): NumberValue | DurationValue {
  const { start, end, text } = wordOf(token);
  const digits = /^-?[\d_.]+/.exec(text)![0];
  const value = Number(digits.replaceAll('_', ''));
  const unit = text.slice(digits.length);
  const factor = UNITS.get(unit);
  if (factor !== undefined) return { type: 'duration', milliseconds: value * factor, start, end };
  if (unit) {
    const meant = /^(?:ms|milli)/i.test(unit)
      ? 'ms'
      : /^(?:sec|min|hour|hr|day|[smhd]$)/i.exec(unit)?.[0][0]!.toLowerCase();
    report({
      message: `\`${text}\` is neither a number nor a duration. The units are ms, s, m, h and d.`,
      span: { start, end },
      fix: meant ? replacing({ start, end }, digits + meant) : undefined,
    });
  }
  return { type: 'number', value, start, end };
}

export function readString(token: IToken, report: TextReport): StringValue {
  const { start, end, text } = wordOf(token);
  const span = { start, end };
  const closed = /^"(?:[^"\\]|\\.)*"$/s.test(text);
  let value = text.slice(1, -1);
  const curlyEnd = closed ? -1 : text.search(/[“”]/);
  if (token.tokenType === WrongQuoted) {
    const message = `Strings take straight double quotes ("), not ${text[0] === "'" ? 'single' : 'curly'} ones.`;
    report({ message, span, fix: replacing(span, JSON.stringify(value)) });
  } else if (curlyEnd >= 0) {
    const quote = { start: start + curlyEnd, end: start + curlyEnd + 1 };
    report({
      message: 'This string ends with a curly quote. It needs a straight one (").',
      span: quote,
      fix: replacing(quote, '"'),
    });
  } else if (!closed) {
    value = text.slice(1);
    report({ message: 'This string has no closing quote on its line.', span });
  } else if (value.includes('\\')) {
    value = value.replace(/\\(?:u[\da-fA-F]{4}|.)/gs, (escape, at: number) => {
      if (escape.length > 2 || '"\\/bfnrt'.includes(escape[1]!)) return JSON.parse(`"${escape}"`) as string;
      report({
        message: `\`${escape}\` is not an escape. For a backslash, write two.`,
        span: { start: start + 1 + at, end: start + 3 + at },
        fix: replacing(span, JSON.stringify(text.slice(1, -1))),
      });
      return escape;
    });
  }
  return { type: 'string', value, start, end };
}

export function readJava(token: IToken, report: TextReport): Java {
  const { start, end, text } = wordOf(token);
  const fence = text.startsWith('```') ? 3 : 1;
  const closed = isClosed(token);
  if (!closed) report({ message: `This Java has no closing backtick${fence > 1 ? 's' : ''}.`, span: { start, end } });
  return { type: 'java', code: text.slice(fence, closed ? -fence : undefined), codeStart: start + fence, start, end };
}
