import assert from 'node:assert/strict';
import { analyzeText } from '../../../server/sources/sluice/analyzeText.ts';
import { applyEdits } from '../../../server/sources/sluice/edits/edits.ts';
import { codeActions } from '../../../server/features/codeActions.ts';
import { folds } from '../../../server/features/folding.ts';
import { inlayHints } from '../../../server/features/inlayHints.ts';
import { outline, type OutlineItem } from '../../../server/features/outline.ts';
import { semanticTokens } from '../../../server/features/semanticTokens.ts';
import { findingsOf } from '../../support/check.ts';
import { EVERYTHING } from '../../support/texts.ts';

describe('the outline', () => {
  it('nests steps in pipelines, joins and blocks', () => {
    const shown = ({ name, children }: OutlineItem): string =>
      name + (children.length ? ` [${children.map(shown).join(', ')}]` : '');
    assert.deepEqual(outline(analyzeText(EVERYTHING)).map(shown), [
      'Fraud 🕵️ 欺诈',
      'config [parallelism.default, execution.checkpointing.interval, taskmanager.numberOfTaskSlots]',
      'heavy',
      'regions',
      '付款 → parse [付款, parse]',
      'rules [rules]',
      'both → lake [both [keyBy, broadcast], score, byCard, total, lake [write, global, commit, sink]]',
      'parse.invalid → deadLetters [union, deadLetters]',
    ]);
  });
});

describe('folding', () => {
  it('covers comments, imports, config, pipelines and options, and leaves a closing line visible', () => {
    const text =
      '// a\n// b\nimport a.B\nimport a.C\nconfig {\n  a: 1\n}\nsource a\n  |> map (\n    uid: "x"\n  )\n  |> sink';
    assert.deepEqual(
      folds(analyzeText(text)).map(
        ({ startLine, endLine, kind }) => `${startLine}-${endLine}${kind ? ` ${kind}` : ''}`,
      ),
      ['0-1 comment', '2-3 imports', '4-5', '7-11', '8-9'],
    );
  });
});

describe('semantic tokens', () => {
  it('tell constants, choices and fields apart', () => {
    const text = 'const n = 2\nsource a (kafka, parallelism: n) |> keyBy(n)\na.bad |> mapp';
    assert.deepEqual(
      semanticTokens(analyzeText(text)).map(({ start, end, type, modifiers }) =>
        [text.slice(start, end), type, ...modifiers].join(' '),
      ),
      [
        'n variable declaration readonly',
        'a variable declaration',
        'kafka enumMember',
        'parallelism parameter',
        'n variable readonly',
        'keyBy function',
        'n property',
        'a variable',
        'bad property',
      ],
    );
  });
});

describe('inlay hints', () => {
  const hinted = (text: string, shown = { parallelism: true, tasks: true }) =>
    applyEdits(
      text,
      inlayHints(analyzeText(text), { start: 0, end: text.length }, shown).map(({ offset, label }) => ({
        start: offset,
        end: offset,
        text: ` ‹${label}›`,
      })),
    );
  const job = 'config { parallelism.default: 4 }\nsource a |> map |> keyBy |> reduce b (parallelism: 2)';

  it('show parallelism that is not written, and where tasks begin', () =>
    assert.match(
      hinted(job),
      /source a ‹×4› ‹task 1› \|> map ‹×4› \|> keyBy \|> reduce b \(parallelism: 2\) ‹task 2›$/,
    ));
  it('can be switched off', () => assert.equal(hinted(job, { parallelism: false, tasks: false }), job));
  it('show a bound as a bound', () =>
    assert.match(hinted(`config { execution.runtime-mode: BATCH }\n${job}`), /source a ‹≤4›/));
});

describe('code actions', () => {
  const titlesAt = (text: string, word: string) =>
    codeActions(analyzeText(text), { start: text.indexOf(word), end: text.indexOf(word) }).map(({ title }) => title);

  it('list the fixes, then the ways to silence the finding', () =>
    assert.deepEqual(titlesAt('source a (kafka, parallelism: 2, uid: "a") |> map wide (parallelism: 3)', 'wide'), [
      'Set the parallelism of a to 3',
      'Write rebalance',
      'Write rescale',
      'Set the parallelism of wide to 2',
      'Ignore chain-broken-by-parallelism here',
      'Ignore chain-broken-by-parallelism in this file',
      'Ignore single-failover-region here',
      'Ignore single-failover-region in this file',
    ]));
  it('ignore missing-uid for one operator only', () => {
    const text = 'source a (kafka)\n  |> keyBy |> reduce b\n  |> keyBy |> reduce c\n  |> sink (print)';
    const at = text.indexOf('a (');
    const here = codeActions(analyzeText(text), { start: at, end: at }).find(({ title }) =>
      /missing-uid here/.test(title),
    )!;
    const [finding] = findingsOf(applyEdits(text, here.edits), 'missing-uid');
    assert.match(finding!.message, /^`b` and `c` keep state/);
  });
  it('put no comment into Java', () =>
    assert.ok(
      !titlesAt('source a `new\nA()` |> map wide (parallelism: 3)', 'wide').some((title) => title.endsWith('here')),
    ));
  it('do not offer to hide a syntax error', () => assert.deepEqual(titlesAt('source a -> map', '->'), ['Write |>']));
});
