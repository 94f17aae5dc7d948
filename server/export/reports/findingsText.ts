/** Findings for a terminal, each with the line that it is about, or else with the name of its operator and task. */
import { codeFrameColumns } from '@babel/code-frame';
import type { Span } from '../../../grammar/syntax.ts';
import { describeSubject } from '../../explain/subjects.ts';
import { whereaboutsIn, type Reportable } from '../diagnostics.ts';
import type { Finding, Severity } from '../../findings/finding.ts';
import { lineAround, withStars } from '../../sources/sluice/excerpts.ts';
import type { Paint } from '../../text/paint.ts';
import { printable, printableLine } from '../../text/printable.ts';

const COLOURS: Record<Severity, keyof Paint> = { error: 'red', warning: 'yellow', info: 'blue', hint: 'dim' };

export const shownName = (path: string) => (path === '-' ? 'standard input' : printableLine(path));

function excerpt(text: string, { start, end }: Span, line: number, character: number): string {
  const { shown, from, to } = lineAround(text, start, character);
  const location = { start: { line, column: start - from + 1 }, end: { line, column: Math.min(end, to) - from + 1 } };
  // The library would end the line at Unicode's own separators.
  return codeFrameColumns(printable(shown).replace(/[\u2028\u2029]/g, ' '), location, {
    linesAbove: 0,
    linesBelow: 0,
    startLine: line,
  } as object);
}

export function findingsText(path: string, analysis: Reportable, paint: Paint): string {
  const { text = '', findings } = analysis;
  const whereabouts = whereaboutsIn(analysis);
  const name = printableLine(path);
  let shown: string | undefined;
  const placed = (located: Pick<Finding, 'subject' | 'place'>, heading: string) => {
    const where = whereabouts(located);
    if ('subject' in where)
      return `${paint.bold(shownName(path))} ${heading}\n  ${paint.dim('at')} ${describeSubject(where)}\n`;
    const { line, column } = where;
    const frame = located.place?.end
      ? `${excerpt((shown ??= withStars(text)), located.place, line, column - 1)}\n`
      : '';
    return `${paint.bold(`${name}:${line}:${column}`)} ${heading}\n${frame}`;
  };
  return findings
    .map((finding) => {
      const { severity, code, message, related = [] } = finding;
      const notes = related.slice(0, 3).map((note) => placed(note, paint.dim(`note: ${printable(note.message)}`)));
      return `${placed(finding, `${paint[COLOURS[severity]](severity)} ${paint.dim(code)}: ${printable(message)}`)}${notes.join('')}\n`;
    })
    .join('');
}
