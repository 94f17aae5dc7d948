import assert from 'node:assert/strict';
import fc from 'fast-check';
import { format } from '../../grammar/format.ts';
import type { Span } from '../../grammar/syntax.ts';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import { MAX_TEXT_LENGTH } from '../../server/sources/sluice/source.ts';
import { applyEdits } from '../../server/sources/sluice/edits/edits.ts';
import { codeActions } from '../../server/features/codeActions.ts';
import { completeAt } from '../../server/features/completion.ts';
import { folds } from '../../server/features/folding.ts';
import { hoverAt } from '../../server/features/hover.ts';
import { inlayHints } from '../../server/features/inlayHints.ts';
import { rename } from '../../server/features/names.ts';
import { outline, type OutlineItem } from '../../server/features/outline.ts';
import { semanticTokens } from '../../server/features/semanticTokens.ts';
import { findingsOf } from '../support/check.ts';
import { jobsIn } from '../support/paths.ts';
import { anyText, EVERYTHING, restyled, RUNS, SEED } from '../support/texts.ts';
import { assertSameJob } from '../support/sameJob.ts';

const holds = (outer: Span, inner: Span) =>
  assert.ok(
    outer.start <= inner.start && inner.start <= inner.end && inner.end <= outer.end,
    JSON.stringify([outer, inner]),
  );

/** Runs every feature, and checks what editors demand of the answers. */
function exercise(text: string, offset: number): void {
  const analysis = analyzeText(text);
  const whole = { start: 0, end: text.length };
  for (const { code, place: span, message } of analysis.findings) {
    assert.notEqual(code, 'internal-error', message);
    holds(whole, span);
  }
  const checkItem = (parent: Span, { name, span, nameSpan, children }: OutlineItem) => {
    assert.ok(name.trim());
    holds(parent, span);
    holds(span, nameSpan);
    children.forEach((child) => checkItem(span, child));
  };
  outline(analysis).forEach((item) => checkItem(whole, item));
  semanticTokens(analysis).reduce((from, token) => (holds({ start: from, end: text.length }, token), token.end), 0);
  for (const { edits } of codeActions(analysis, whole))
    edits
      .toSorted((a, b) => a.start - b.start)
      .reduce((from, edit) => (holds({ start: from, end: text.length }, edit), edit.end), 0);
  folds(analysis).forEach(({ startLine, endLine }) => assert.ok(startLine < endLine));
  inlayHints(analysis, whole, { parallelism: true, tasks: true });
  holds(completeAt(analysis, offset).span, { start: offset, end: offset });
  holds(whole, hoverAt(analysis, offset)?.span ?? whole);
  rename(analysis, offset, 'renamed');
  format(text);
}

describe('any file', () => {
  it('no text makes a feature throw', () =>
    fc.assert(
      fc.property(anyText(), fc.nat(), (text, offset) => exercise(text, offset % (text.length + 1))),
      { seed: SEED, numRuns: RUNS },
    ));

  it('nor does a prefix of a valid file, or a cursor anywhere in it', () => {
    for (let end = 0; end <= EVERYTHING.length; end++) {
      exercise(EVERYTHING.slice(0, end), end);
      exercise(EVERYTHING, end);
    }
  });

  describe('gives the result of the clean file', () => {
    const findingsIn = (text: string) =>
      analyzeText(text).findings.map(({ message, place }) => [message, text.slice(place.start, place.end)]);
    const variants: Record<string, (text: string) => string> = {
      CRLF: (text) => text.replaceAll('\n', '\r\n'),
      CR: (text) => text.replaceAll('\n', '\r'),
      'a byte order mark': (text) => `\uFEFF${text}`,
      tabs: (text) => text.replace(/^ +/gm, (indent) => '\t'.repeat(indent.length / 2)),
      'no final newline': (text) => text.trimEnd(),
      'trailing blanks': (text) => text.replaceAll('\n', ' \t\n'),
      'no-break spaces': (text) => text.replaceAll('|> ', '|>\u00A0'),
      'config values in lower case': (text) =>
        text.replace(/: (BATCH|TASKS|Default|ALL_\w+)$/gm, (value) => value.toLowerCase()),
      'quoted config values': (text) => text.replace(/^( +[\w-]+\.[\w.-]+): (\w+)$/gm, "$1: '$2'"),
    };
    for (const [name, vary] of Object.entries(variants))
      it(`with ${name}`, () => {
        for (const { text } of [{ text: EVERYTHING }, ...jobsIn('corpus', 'named')]) {
          assertSameJob(vary(text), text);
          assert.deepEqual(findingsIn(vary(text)), findingsIn(text));
        }
      });
  });

  describe('past a limit is refused, by name', () => {
    const doubling = Array.from({ length: 40 }, (_, i) => `union u${i + 1}(u${i}, u${i})`).join('\n');
    const cases: [string, RegExp][] = [
      [' '.repeat(MAX_TEXT_LENGTH + 1), /2,000,000 characters/],
      [`const a = ${'['.repeat(100_000)}`, /nest more than 100 deep/],
      [`config {\n  a: ${'['.repeat(100_000)}\n}`, /nests more than 50/],
      [`config {\n${'  a: 1\n'.repeat(30_000)}}`, /200,000 characters/],
      [`source a${' |> map'.repeat(50_000)}`, /50,000 operators/],
      [`source u0\n${doubling} |> sink`, /200,000 edges/],
      ['source a (parallelism: 2_000_000_000) |> map', /2,000,000 subtasks/],
    ];
    for (const [text, message] of cases)
      it(message.source, () => {
        const [finding, ...others] = findingsOf(text).filter(({ severity }) => severity === 'error');
        assert.match(finding!.message, message);
        assert.deepEqual(others, []);
      });
  });
});

describe('every quick fix', () => {
  function checkFixes(text: string): void {
    const before = analyzeText(text);
    fc.pre(before.complete);
    const comments = ({ syntax }: typeof before) => syntax.comments.map((comment) => comment.text);
    for (const finding of before.findings)
      for (const { title, edits } of finding.fixes?.() ?? []) {
        const after = analyzeText(applyEdits(text, edits));
        const about = `${title}: ${finding.message}\n${after.text}`;
        const alike = ({ findings }: typeof before) =>
          findings.filter(({ message }) => message === finding.message).length;
        assert.deepEqual(after.syntax.problems, [], about);
        assert.ok(after.complete, about);
        assert.ok(alike(after) < alike(before), about);
        assert.deepEqual(
          comments(after).filter((comment) => comments(before).includes(comment)),
          comments(before),
          about,
        );
      }
  }

  it('leaves a corpus job that compiles, without the finding', () => {
    const jobs = [...jobsIn('corpus', 'named'), ...jobsIn('corpus', 'random')];
    for (const { text } of jobs) if (analyzeText(text).complete) checkFixes(text);
  });

  it('does so, and keeps the comments, however the job is laid out', () =>
    fc.assert(fc.property(restyled(), checkFixes), { seed: SEED, numRuns: RUNS }));
});
