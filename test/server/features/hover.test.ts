import assert from 'node:assert/strict';
import { analyzeText } from '../../../server/sources/sluice/analyzeText.ts';
import { completeAt } from '../../../server/features/completion.ts';
import { hoverAt } from '../../../server/features/hover.ts';
import { inlayHints } from '../../../server/features/inlayHints.ts';
import { outline, type OutlineItem } from '../../../server/features/outline.ts';
import { unmark } from '../../support/check.ts';
import { readFixture } from '../../support/paths.ts';
import { EVERYTHING } from '../../support/texts.ts';

function hover(marked: string): string | undefined {
  const { text, cursor } = unmark(marked);
  return hoverAt(analyzeText(text), cursor)?.markdown;
}

function checkHover(marked: string, ...parts: string[]): void {
  const shown = hover(marked)?.replaceAll('*', '') ?? '';
  for (const part of parts) assert.ok(shown.includes(part), `no "${part}" in:\n${shown}`);
}

/** Every hover of the file, and the tooltips of its hints. */
function allMarkdown(text: string): string[] {
  const analysis = analyzeText(text);
  const hints = inlayHints(analysis, { start: 0, end: text.length }, { parallelism: true, tasks: true });
  const hovers = Array.from(text, (_, offset) => hoverAt(analysis, offset)?.markdown ?? '');
  return [...new Set([...hovers, ...hints.map(({ tooltip }) => tooltip)])];
}

const wordCount = (mark: string) =>
  readFixture('corpus', 'named', 'socket-word-count.sluice').replace(mark.replace('¦', ''), mark);

describe('hover', () => {
  it('shows assumed values as assumed, and stated ones plainly', () => {
    const job = 'source ¦a (kafka) |> sink b (print)';
    checkHover(job, 'Parallelism 1 (assumed: ');
    checkHover('¦job "j"\nsource a (kafka) |> sink b (print)', 'Flink 2.2 (assumed)', 'of 1 slot (assumed)');
    checkHover(`job "j" (imported: executionPlan)\n${job}`, 'with `b` (assumed)', '`default` (assumed)');
    checkHover('job "j" (imported: restPlan)\nsource a |> ¦rebalance |> sink b', 'an edge joins is assumed');
    const stated = `job "j" (flink: "2.2")\nconfig { parallelism.default: 1, taskmanager.numberOfTaskSlots: 1 }\n${job}`;
    assert.doesNotMatch(allMarkdown(stated.replace('¦', '')).join(), /assumed/);
  });

  it('on an operator says why it does not chain, and gives the totals', () =>
    checkHover(
      wordCount('sink o¦ut'),
      'Task 4 of 4 `Sink: out`',
      'Not chained to `total`: parallelism changes from 2 to 1',
      'Parallelism 1 (set on the step): 1 subtask in 1 region',
      'Slot sharing group `default`: 2 slots',
      '4 tasks · 6 subtasks · 2 slots',
    ));

  it('on a chained operator names the chain and the origin of its parallelism', () =>
    checkHover(
      wordCount('fil¦ter'),
      'Chained with `split` and `toPair`',
      'Parallelism 2 (from `parallelism.default`)',
    ));

  it('on a later use of a name shows the operator', () =>
    checkHover('source a |> map b\n¦b |> sink', 'Chained with `a`'));

  it('counts the regions that an operator is in', () =>
    checkHover('source a (parallelism: 3) |> map ¦b (parallelism: 3)\nsource c |> map', '3 subtasks in 3 regions'));

  it('on an exchange gives its order and channels', () => {
    checkHover(wordCount('key¦By'), 'Redistributing', 'one key stay in order', 'HASH, pipelined, 4 channels (2 × 2)');
    checkHover('source a (parallelism: 2) |> ¦rescale |> map b (parallelism: 6)', '6 channels (2 to 6)');
    checkHover('source a |> ¦forward |> map b', 'One-to-one', 'chained');
    checkHover('source a |> ¦shuffle |> global |> map b', 'no effect');
  });

  it('on |> shows the edge that Flink chose', () =>
    checkHover(wordCount('|¦> sink'), 'REBALANCE', '2 channels', 'parallelism changes'));

  it('on the |> before an exchange, a join or a block shows what follows', () => {
    checkHover(wordCount('|¦> keyBy'), 'HASH, pipelined, 4 channels');
    checkHover('source a\nsource b |¦> union(a) |> map', 'Merges streams');
    checkHover('source a |¦> sink s { map m |> sink }', '`a` → `m`: chained');
    const analysis = analyzeText(EVERYTHING);
    for (const { index } of EVERYTHING.matchAll(/\|>/g))
      assert.equal(hoverAt(analysis, index + 1)?.span.start, index, EVERYTHING.slice(index, index + 20));
  });

  it("on keyBy lists each subtask's keys", () =>
    checkHover(
      'source a |> ¦keyBy(k, keys: ["a", "EU"]) |> reduce r (parallelism: 4)',
      'Subtask 0: `EU`',
      'Subtask 2: `a`',
      '2 subtasks without a key',
    ));

  it('on job gives the totals', () =>
    checkHover(wordCount('¦job "'), '4 tasks · 6 subtasks · 2 slots · 1 region', 'Needs 2 TaskManagers of 1 slot'));

  it('says that the figures of an adaptive batch job are bounds', () =>
    checkHover('config { execution.runtime-mode: BATCH }\nsource a |> map ¦b', 'at most', 'upper bounds'));

  it('explains options, variants, constants and config keys', () => {
    checkHover('source a (u¦id: "a") |> map', 'savepoints');
    checkHover('source a (soc¦ket) |> map', 'non-parallel');
    checkHover('const n = 12\nsource a (parallelism: ¦n) |> map', '`const n = 12`');
    checkHover(
      'config {\n  pipeline:\n    operator-¦chaining: false\n}',
      'older name of `pipeline.operator-chaining.enabled`',
    );
    checkHover('config { my.¦key: 1 }', 'passes it on');
  });

  it('works in a broken file, and says so', () =>
    checkHover('source a |> map ¦b |>\nsource c (', 'Chained with `a`', 'has errors'));

  it('is silent in Java and comments', () => {
    assert.equal(hover('source a |> map b `x ¦-> x`'), undefined);
    assert.equal(hover('// sou¦rce'), undefined);
  });

  it("keeps the user's text inside code spans", () => {
    const odd = (mark: string) => JSON.stringify(`\`[x](command:${mark})\n\n# <img> *a* \\`);
    const shown = allMarkdown(`job ${odd('job')}
config { ${odd('key')}: 1 }
const text = ${odd('constant')}
source (label: ${odd('source')}, slotSharingGroup: ${odd('group')}, uid: ${odd('uid')})
  |> keyBy(${odd('field')}, keys: [${odd('value')}])
  |> reduce _r_ (label: ${odd('label')}, slotSharingGroup: ${odd('other')}, coLocationGroup: ${odd('near')})
  |> sink (file, label: ${odd('sink')}, parallelism: 2)
_r_._side_ |> sink`).join('\n\n');
    for (const mark of ['key', 'constant', 'source', 'group', 'value', 'label', 'other', 'sink'])
      assert.ok(shown.includes(`command:${mark}`), mark);
    assert.doesNotMatch(shown.replace(/`[^`\n]*`/g, ''), /command:|<img|`|_r_|_side_/);
  });

  it('shows no secret, and nor do the outline and the suggestions', () => {
    const text = `config {
  parallelism.default: 3
  s3.secret-key: hunter2
  env.java.opts.all: -Dx=hunter2
}
const dbPassword = "hunter2"
const a = "hunter2"
const b = a
const c = "https://me:hunter2@example.org"
const d = "hunter2"
const e = \`login("me", "password=hunter2")\`
const pin = 4711
const topic = "orders"
source s (kafka, topic: topic, "sasl.jaas.config": b, "ssl.key.password": pin, "ssl.keystore.password": "hunter2")
  |> sink out (label: "jdbc:mysql://db?password=hunter2") \`Db.builder().withPassword(d)\`
const last = `;
    const analysis = analyzeText(text);
    const rowsOf = (items: OutlineItem[]): unknown[] => items.map((it) => [it.name, it.detail, rowsOf(it.children)]);
    for (const shown of [allMarkdown(text), rowsOf(outline(analysis)), completeAt(analysis, text.length)]) {
      assert.doesNotMatch(JSON.stringify(shown), /hunter2|4711/);
      assert.match(JSON.stringify(shown), /orders/);
    }
  });
});
