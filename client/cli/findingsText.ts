/** Findings for a terminal, each with the lines it is about. */
import { codeFrameColumns } from '@babel/code-frame';
import colors from 'picocolors';
import { lineEnd, LineIndex } from '../../grammar/lines.ts';
import type { Span } from '../../grammar/syntax.ts';
import type { Analysis } from '../../server/analyze.ts';
import type { Severity } from '../../server/findings.ts';

const PAINT: Record<Severity, (text: string) => string> = {
  error: colors.red,
  warning: colors.yellow,
  info: colors.blue,
  hint: colors.dim,
};
const WIDEST = 160;

/** Control characters in a user's text would otherwise act on the terminal. */
export const printable = (text: string) => text.replace(/[^\P{Cc}\t\n]/gu, '\uFFFD');

/** For a file's name, in which a line break could pass for the start of another message. */
export const printableLine = (text: string) => text.replace(/\p{Cc}/gu, '\uFFFD');

/** `JSON.stringify` leaves the control characters from U+007F on as they are, and some terminals act on those too. */
export const printableJson = (value: unknown, indent?: number) =>
  JSON.stringify(value, undefined, indent).replace(
    /[\x7f-\x9f]/g,
    (found) => `\\u00${found.charCodeAt(0).toString(16)}`,
  );

function excerpt(text: string, { start, end }: Span, line: number, character: number): string {
  const from = start - Math.min(character, WIDEST / 2);
  const to = from + lineEnd(text.slice(from, from + WIDEST), 0);
  const location = { start: { line, column: start - from + 1 }, end: { line, column: Math.min(end, to) - from + 1 } };
  return codeFrameColumns(printable(text.slice(from, to)), location, {
    linesAbove: 0,
    linesBelow: 0,
    startLine: line,
  } as object);
}

export function findingsText(path: string, { text, findings }: Pick<Analysis, 'text' | 'findings'>): string {
  const lines = new LineIndex(text);
  const placed = (span: Span, heading: string) => {
    const { line, character } = lines.positionAt(span.start);
    return `${colors.bold(`${printableLine(path)}:${line + 1}:${character + 1}`)} ${heading}\n${span.end ? `${excerpt(text, span, line + 1, character)}\n` : ''}`;
  };
  return findings
    .map(({ severity, code, message, span, related = [] }) => {
      const notes = related
        .slice(0, 3)
        .map((note) => placed(note.span, colors.dim(`note: ${printable(note.message)}`)));
      return `${placed(span, `${PAINT[severity](severity)} ${colors.dim(code)}: ${printable(message)}`)}${notes.join('')}\n`;
    })
    .join('');
}
