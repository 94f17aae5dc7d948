import { LineIndex, startsLine } from '../../grammar/lines.ts';
import type { Span } from '../../grammar/syntax.ts';
import { nodesOf } from '../../grammar/walk.ts';
import type { TextAnalysis } from '../sources/sluice/analyzeText.ts';

/** Lines count from 0. The first stays visible. */
export interface Fold {
  startLine: number;
  endLine: number;
  kind?: 'comment' | 'imports';
}

export function folds({ text, syntax }: TextAnalysis): Fold[] {
  const lines = new LineIndex(text);
  const lineOf = (offset: number) => lines.positionAt(offset).line;
  const runs = (spans: Span[], kind: Fold['kind']) =>
    spans.reduce<Fold[]>((found, { start, end }) => {
      const last = found.at(-1);
      if (last?.endLine === lineOf(start) - 1) last.endLine = lineOf(end);
      else found.push({ startLine: lineOf(start), endLine: lineOf(end), kind });
      return found;
    }, []);
  // A closing bracket on a line of its own stays visible, as in other languages.
  const hasClosingLine = (end: number) => {
    const closer = /(?:[)\]}]|```)$/.exec(text.slice(Math.max(0, end - 3), end))?.[0];
    return closer !== undefined && startsLine(text, end - closer.length);
  };
  const all = [
    ...runs(
      syntax.statements.filter(({ type }) => type === 'import'),
      'imports',
    ),
    ...runs(
      syntax.comments.filter(({ start }) => startsLine(text, start)),
      'comment',
    ),
    ...nodesOf(syntax).map(({ start, end }) => ({
      startLine: lineOf(start),
      endLine: lineOf(end) - Number(hasClosingLine(end)),
    })),
  ].filter(({ startLine, endLine }) => endLine > startLine);
  // Editors show one fold a line: the outermost, which comes first.
  return [...new Map(all.reverse().map((fold) => [fold.startLine, fold])).values()].sort(
    (a, b) => a.startLine - b.startLine,
  );
}
