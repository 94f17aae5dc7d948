/** Findings for a terminal, each with the lines it is about. */
import { codeFrameColumns } from '@babel/code-frame';
import colors from 'picocolors';
import { lineEnd, LineIndex } from '../../grammar/lines.ts';
import { parse } from '../../grammar/parser.ts';
import type { Span } from '../../grammar/syntax.ts';
import type { TextAnalysis } from '../../server/sources/sluice/analyzeText.ts';
import type { Severity } from '../../server/findings/finding.ts';
import { printable, printableLine } from '../../server/text/printable.ts';
import { masked } from '../../server/text/secrets.ts';
import { secretSpans } from '../../server/sources/sluice/secretsInFile.ts';

const PAINT: Record<Severity, (text: string) => string> = {
  error: colors.red,
  warning: colors.yellow,
  info: colors.blue,
  hint: colors.dim,
};
const WIDEST = 160;
const CONTEXT = 500;

/** `text` with stars for its secrets. Everything else keeps its place. */
function withoutSecrets(text: string): string {
  let [shown, done] = ['', 0];
  for (const { start, end } of secretSpans(text, parse(text)).sort((a, b) => a.start - b.start)) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    shown += text.slice(done, from) + text.slice(from, end).replace(/[^\r\n]/g, '*');
    done = end;
  }
  return shown + text.slice(done);
}

/** Hides what only looks like a secret, as in a comment, a Java body or a line that does not parse. */
function maskedLine(line: string): string {
  const shown = masked(line);
  if (shown === line) return line;
  let [start, end] = [0, line.length];
  while (start < end && line[start] === shown[start]) start++;
  while (end > start && line[end - 1] === shown[end - 1 - line.length + shown.length]) end--;
  return line.slice(0, start) + '*'.repeat(end - start) + line.slice(end);
}

function excerpt(text: string, { start, end }: Span, line: number, character: number): string {
  const from = start - Math.min(character, WIDEST / 2);
  const to = from + lineEnd(text.slice(from, from + WIDEST), 0);
  // A secret is known by what stands around it, which may be out of sight.
  const before = Math.max(start - character, from - CONTEXT);
  const around = text.slice(before, to + lineEnd(text.slice(to, to + CONTEXT), 0));
  const shown = maskedLine(around).slice(from - before, to - before);
  const location = { start: { line, column: start - from + 1 }, end: { line, column: Math.min(end, to) - from + 1 } };
  // The library would end the line at Unicode's own separators.
  return codeFrameColumns(printable(shown).replace(/[\u2028\u2029]/g, ' '), location, {
    linesAbove: 0,
    linesBelow: 0,
    startLine: line,
  } as object);
}

export function findingsText(path: string, { text, findings }: Pick<TextAnalysis, 'text' | 'findings'>): string {
  const lines = new LineIndex(text);
  let shown: string | undefined;
  const placed = (span: Span, heading: string) => {
    const { line, character } = lines.positionAt(span.start);
    return `${colors.bold(`${printableLine(path)}:${line + 1}:${character + 1}`)} ${heading}\n${span.end ? `${excerpt((shown ??= withoutSecrets(text)), span, line + 1, character)}\n` : ''}`;
  };
  return findings
    .map(({ severity, code, message, place, related = [] }) => {
      const notes = related
        .slice(0, 3)
        .map((note) => placed(note.place, colors.dim(`note: ${printable(note.message)}`)));
      return `${placed(place, `${PAINT[severity](severity)} ${colors.dim(code)}: ${printable(message)}`)}${notes.join('')}\n`;
    })
    .join('');
}
