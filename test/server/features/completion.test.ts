import assert from 'node:assert/strict';
import { analyzeText } from '../../../server/sources/sluice/analyzeText.ts';
import { applyEdits } from '../../../server/sources/sluice/edits/edits.ts';
import { completeAt } from '../../../server/features/completion.ts';
import { replacedBy, type Suggestion } from '../../../server/features/suggestion.ts';
import { unmark } from '../../support/check.ts';

/** A snippet with its defaults, as the editor first shows it. */
function expanded({ kind, label, insert = label }: Suggestion): string {
  if (kind !== 'snippet') return insert;
  const stops = new Map<string, string>();
  return insert
    .replace(/\$\{(\d+)[:|]([^,|}]*)[^}]*\}/g, (_, stop: string, first: string) => stops.set(stop, first).get(stop)!)
    .replace(/\$(\d+)/g, (_, stop: string) => stops.get(stop)!);
}

function complete(marked: string) {
  const { text, cursor } = unmark(marked);
  const completions = completeAt(analyzeText(text), cursor);
  const { span, suggestions } = completions;
  const accept = (wanted: string, replacing = false) => {
    const suggestion = suggestions.find(({ label }) => label === wanted)!;
    return applyEdits(text, [
      { ...(replacing ? replacedBy(text, completions, suggestion) : span), text: expanded(suggestion) },
    ]);
  };
  return { suggestions, labels: suggestions.map(({ label }) => label), accept };
}

function checkOffers(marked: string, offered: string[], withheld: string[]): void {
  const { labels } = complete(marked);
  assert.deepEqual(
    [...offered, ...withheld].filter((label) => labels.includes(label)),
    offered,
    marked,
  );
}

describe('completion', () => {
  it('offers the kinds that are valid at that point', () => {
    checkOffers('source a |> ¦', ['map', 'keyBy', 'rebalance', 'sink', 'union'], ['source', 'reduce', 'window']);
    checkOffers('source a |> keyBy |> re¦', ['reduce', 'window', 'keyBy'], ['rebalance']);
    checkOffers('source a\nconnect(a, a) |> ¦', ['process', 'map', 'keyBy'], ['filter', 'sink', 'union', 'window']);
    checkOffers('source a |> sink s { ¦ }', ['operator', 'sink'], ['source']);
    assert.deepEqual(complete('source a\nconnect(a, a, a) |> ¦').labels, ['operator', 'keyBy']);
    assert.deepEqual(complete('source a |> sink |> ¦').labels, []);
  });

  it('offers both the next step and a new pipeline on an indented line below a pipeline', () => {
    assert.equal(complete('source a\n  ma¦').accept('|> map'), 'source a\n  |> map');
    checkOffers('source a |> map b\n  s¦', ['|> sink', 'source', 'a', 'b'], ['sink', '|> source', '|> union']);
    checkOffers('source a |> sink\na\n  m¦', ['|> map'], []);
    checkOffers('source a |> sink s { map }\n  m¦', ['source'], ['|> map']);
    checkOffers('source a |> map b\n\n  s¦', ['source', 'b'], ['|> sink']);
    checkOffers('source a |> map b\r\n  s¦', ['|> sink'], []);
    checkOffers('source a |>\nm¦', ['map'], ['a', '|> map']);
  });

  it('offers snippets where they fit, with one |> and names that are free', () => {
    assert.equal(
      complete('source totals\n  |> keyed¦').accept('keyedWindow'),
      'source totals\n  |> keyBy(id)\n|> window totals2 (tumbling, size: 1m, uid: "totals2")',
    );
    assert.match(complete('source a\n  keyed¦').accept('|> keyedWindow'), /^source a\n {2}\|> keyBy\(id\)\n\|> window/);
    assert.match(
      complete('source a\nsource b\njo¦').accept('join'),
      /^connect\(a \|> keyBy\(id\), b \|> keyBy\(id\)\)$/m,
    );
    checkOffers('¦', ['job "…" (…)', 'config { … }', 'batch', 'pipeline'], ['join', 'keyedWindow']);
    checkOffers('job "J"\nconfig { a: 1 }\n¦', ['pipeline'], ['job "…" (…)', 'config { … }', 'batch']);
    checkOffers('source a |> ¦', ['keyedWindow'], ['pipeline', 'join', 'batch']);
    checkOffers('source a\nsource b\nunion(a, ¦', ['b'], ['pipeline', 'join']);
  });

  it('offers nothing that does not compile', () => {
    const STREAMS =
      'const n = 2\nconst yes = true\nconst end = never\nconst big = 99999\nconst s = "x"\nsource a\nsource b\n';
    const problemsOf = (text: string) =>
      analyzeText(text).program.problems.flatMap(({ code, message }) => (code === 'syntax-error' ? [] : message));
    const steps = [
      ...['source c (¦)', 'source c (socket, ¦)', 'source c (kafka, ¦)', 'source c (nonParallel: true, ¦)'],
      ...['a |> sink (¦)', 'a |> sink (print, ¦)', 'a |> sink (legacy: true, ¦)', 'a |> sink (committer: true, ¦)'],
      ...['a |> sink (¦) { map }', 'a |> windowAll (¦)', 'a |> operator (parallelism: 2, ¦)', 'a |> keyBy(k, ¦)'],
    ];
    const places = [
      ...['¦', 'a |> ¦', 'a |> keyBy |> ¦', 'a |> broadcast |> ¦', 'connect(a, b) |> ¦', 'connect(a, b, a) |> ¦'],
      ...['connect(a |> keyBy, b) |> ¦', 'a |> sink { ¦ }', 'connect c(a, b)\nunion(a, ¦)', 'a |> map\n  ¦'],
      ...steps,
    ];
    let accepted = 0;
    for (const place of places) {
      const { suggestions, accept } = complete(STREAMS + place);
      for (const { label, kind, leadsOn } of suggestions) {
        const text = accept(label);
        const values = leadsOn ? complete(text.replace(`${label}: )`, `${label}: ¦)`)) : undefined;
        if (kind === 'snippet') assert.ok(analyzeText(text).complete, text);
        for (const written of values?.labels.map((value) => values.accept(value)) ?? [text]) {
          assert.deepEqual(problemsOf(written), [], written);
          accepted++;
        }
      }
    }
    assert.ok(accepted > 300, `only ${accepted} suggestions`);
    checkOffers('source a |> sink (print, ¦)', ['uid'], ['committerUidHash', 'returns', 'id', 'observedState']);
  });

  it('keeps the word after the cursor, unless the user asks to replace it', () => {
    const { accept } = complete('source a (kafka, paral¦partitions: 12)');
    assert.equal(accept('parallelism'), 'source a (kafka, parallelism: partitions: 12)');
    assert.equal(accept('parallelism', true), 'source a (kafka, parallelism: 12)');
    assert.equal(complete('source a |> fil¦map b').accept('filter'), 'source a |> filtermap b');
    assert.equal(complete('sou¦source a').accept('source'), 'sourcesource a');
    assert.equal(
      complete('config {\n  paral¦pipeline.name: x\n}').accept('parallelism.default'),
      'config {\n  parallelism.default: pipeline.name: x\n}',
    );
    assert.equal(
      complete('// sluice-ignore few¦missing-uid').accept('few-keys'),
      '// sluice-ignore few-keysmissing-uid',
    );
    assert.equal(complete('job "J" (flink: "1.¦8")').accept('1.20'), 'job "J" (flink: "1.208")');
  });

  it('offers earlier streams and keywords at the start of a statement', () => {
    checkOffers(
      'const n = 1\nsource a |> map b |> sink c\n¦\nsource later',
      ['a', 'b', 'source', 'union', 'job'],
      ['n', 'c', 'later', 'map'],
    );
    checkOffers('job "J"\nsource a\nunion(a, ¦', ['a', 'source'], ['const', 'job']);
  });

  it('offers side outputs', () => {
    assert.deepEqual(complete('source a |> process p (outputs: (bad: `B`, odd: `O`))\np.¦').labels, ['bad', 'odd']);
    assert.deepEqual(complete('source a |> keyBy |> window w\nw.¦ |> sink').labels, ['late']);
    assert.deepEqual(complete('source a |> process p\np.odd |> sink\np.¦').labels, ['odd']);
  });

  it("offers variants, then the variant's options that are not set yet", () => {
    checkOffers('source a (¦', ['kafka', 'socket', 'parallelism'], ['topic']);
    checkOffers('source a (kafka, uid: "a", ¦)', ['topic', 'partitions'], ['uid', 'kafka', 'port']);
    checkOffers('job "J" (¦)', ['flink', 'taskManagers'], ['parallelism']);
    assert.equal(complete('source a (kafka, par¦)').accept('parallelism'), 'source a (kafka, parallelism: )');
    assert.equal(complete('source a (par¦: 2)').accept('parallelism'), 'source a (parallelism: 2)');
  });

  it('offers the values that fit', () => {
    assert.deepEqual(complete('source a |> map (chaining: ¦').labels, ['head', 'never', 'headWithSources']);
    const constants = 'const n = 2\nconst m = n\nconst s = "x"\nconst half = 0.5\n';
    assert.deepEqual(complete(`${constants}source a (parallelism: n¦)`).labels, ['n', 'm']);
    assert.deepEqual(complete('source a (slotSharingGroup: "io") |> map (slotSharingGroup: "¦")').labels, [
      'io',
      'default',
    ]);
    assert.equal(complete('job "J" (flink: "1.¦")').accept('1.20'), 'job "J" (flink: "1.20")');
  });

  it("offers the job's own numbers after `parallelism: `", () => {
    const job =
      'config { parallelism.default: 4 }\nsource a (parallelism: 6)\nsource b (partitions: 12, parallelism: ¦)';
    assert.deepEqual(complete(job).labels, ['12', '4', '6', '1']);
    assert.deepEqual(complete('source a (parallelism: ¦uid: "a")').labels, ['1']);
  });

  it("offers Flink's keys with a line of explanation, flat or nested, and their values", () => {
    const { suggestions, accept } = complete('config {\n  parallelism.default: 2\n  task¦\n}');
    assert.ok(suggestions.every(({ doc, label }) => doc && label !== 'parallelism.default'));
    assert.equal(
      accept('taskmanager.numberOfTaskSlots'),
      'config {\n  parallelism.default: 2\n  taskmanager.numberOfTaskSlots: \n}',
    );
    checkOffers('config {\n  execution:\n    checkpointing:\n      ¦\n}', ['interval', 'mode'], ['runtime-mode']);
    checkOffers(
      'config {\n  execution:\n    runtime-mode: BATCH\n  ¦\n}',
      ['parallelism.default'],
      ['checkpointing.interval'],
    );
    assert.deepEqual(complete('config { execution.runtime-mode: ¦ }').labels, ['STREAMING', 'BATCH', 'AUTOMATIC']);
    assert.deepEqual(complete('job "J" (flink: "1.20")\nconfig {\n  taskmanager.load-balance.mode: ¦').labels, [
      'NONE',
      'SLOTS',
    ]);
  });

  it('offers codes after sluice-ignore, but not for the reason', () => {
    checkOffers('// sluice-ignore few-¦', ['few-keys'], ['map', 'syntax-error']);
    checkOffers('config {\n  # sluice-ignore-file few-keys, m¦\n}', ['missing-uid'], ['few-keys']);
    assert.ok(complete('/* sluice-ignore ¦ */').labels.includes('few-keys'));
    for (const rest of ['few-keys -- f¦', 'few-keys f¦', '-¦', '-- f¦', ': we know f¦'])
      assert.deepEqual(complete(`// sluice-ignore ${rest}`).labels, [], rest);
  });

  it('is silent in Java, comments, numbers, labels and new names', () => {
    for (const marked of [
      'source a `new F(¦)`',
      '// ¦',
      'source a (parallelism: 1¦)',
      'source a (label: "¦")',
      'source a |> map ¦',
      'source a |> process join¦',
      'source con¦',
      'const par¦',
      'source a\nunion con¦(a, a)',
      'source a |> keyBy(k¦)',
      'source a |> keyBy(id, car¦)',
      'source a |> process (outputs: (par¦))',
      'source a |> process p\np.odd |> sink\np.o¦',
      'import java.ut¦',
      'source a |> map ```\n  so¦',
      'config {\n  a: [\n    pa¦\n  ]\n}',
      'config {\n  a: one\n    pa¦\n}',
      'config {\n  a: one, pa¦\n}',
    ])
      assert.deepEqual(complete(marked).labels, [], marked);
  });
});
