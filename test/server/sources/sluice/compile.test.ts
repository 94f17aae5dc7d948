import assert from 'node:assert/strict';
import { analyzeText } from '../../../../server/sources/sluice/analyzeText.ts';
import { checkFinding, checkFix, findingsOf, planOf } from '../../../support/check.ts';

const configOf = (yaml: string, options = {}) => planOf(`config {${yaml}}\nsource a |> map`, options).job.config;

describe('config', () => {
  it('reads flat and nested keys, and the last of two wins', () =>
    assert.deepEqual(configOf('\n\tparallelism.default: 2\n\tparallelism:\n\t\tdefault: 3\n'), {
      'parallelism.default': 3,
    }));
  it('reads an older spelling only when the key itself is not set', () => {
    const key = 'pipeline.operator-chaining.enabled';
    assert.equal(configOf(' pipeline.operator-chaining: False ')[key], false);
    assert.equal(configOf(`\n  ${key}: true\n  pipeline.operator-chaining: false\n`)[key], true);
  });
  it('gives way to overrides, however they are spelt', () => {
    const overrides = [{ key: 'pipeline.operator-chaining', value: 'false' }];
    assert.deepEqual(configOf(' pipeline.operator-chaining.enabled: true ', { overrides }), {
      'pipeline.operator-chaining.enabled': false,
    });
  });
  it('reads durations as Flink does', () => {
    const interval = (value: string) =>
      configOf(` execution.checkpointing.interval: ${value} `)['execution.checkpointing.interval'];
    assert.deepEqual(['500', '2 min', '1S', 'PT1M30S'].map(interval), [500, 120_000, 1000, 90_000]);
  });
  it('points at a value that Flink cannot read', () =>
    checkFinding('invalid-config', 'config { parallelism.default: «four» }', /whole number/));
});

describe('names and values', () => {
  it('prefers a choice to a constant, and never resolves a key', () => {
    const { streamGraph } = planOf('const head = never\nsource a |> keyBy(nothing) |> map b (chaining: head)');
    assert.equal(streamGraph.nodes[1]!.operator.chaining, 'head');
  });
  it('says that a name is declared too late', () =>
    checkFinding('unknown-name', '«a» |> map\nsource a', /before it is declared/));
  it('moves a bare connector into the brackets', () =>
    checkFix('invalid-name', /kafka/, 'source kafka (topic: "t") |> map', 'source (kafka, topic: "t") |> map'));
  it('names the variant that an option belongs to', () =>
    checkFinding('unknown-option', 'source a (socket, «topic»: "t") |> map', /option of `kafka`/));
  it('reads 1.20 as a version, not a number', () =>
    assert.equal(planOf('job "J" (flink: 1.20)\nsource a |> map').job.version, '1.20'));
  it('reports a side output or a topic that is listed twice', () => {
    checkFinding('invalid-option', 'source a |> process (outputs: (late: `A`, «late»: `B`))', /set twice/);
    checkFinding('invalid-option', 'source a (partitions: (orders: 2, «"orders"»: 3)) |> map', /set twice/);
  });
  it('finds each use of a constant once, also where no value is read', () => {
    const text = `const n = 1
const unread = [n]
const list = [n]
source a (parallelism: [n], "x": [n]) |> keyBy(keys: list) |> map (n) |> keyBy(keys: list) |> sink (uid: n) { map }`;
    assert.equal(analyzeText(text).program.definitions.get('n')?.uses.length, 6);
  });
  it('quotes no password that was mistyped', () => {
    const options = [
      ': hunter2',
      ' "hunter2"',
      ': 2hunter2',
      ": 'hunter2'",
      ': “hunter2”',
      ': "hunter\\2"',
      ': my hunter2',
    ];
    for (const text of [
      ...options.map((rest) => `source a ("ssl.password"${rest}) |> map`),
      'config { s3.secret-key: “hunter2” }',
    ]) {
      const errors = findingsOf(text).filter(({ stopsCompiling }) => stopsCompiling);
      const shown = errors.flatMap(({ message, fixes }) => [message, ...(fixes?.() ?? []).map(({ title }) => title)]);
      assert.ok(errors.length, text);
      assert.doesNotMatch(shown.join(), /hunter/);
    }
  });
  it('takes no built-in property for a name', () => {
    checkFinding('unknown-step', 'source a |> «constructor»');
    checkFinding('unknown-option', 'source a («__proto__»: 1) |> map');
  });
});

describe('stateful', () => {
  const steps = 'source a (socket) |> map |> process |> keyBy |> map |> async |> sink (print)';
  const statefulIn = (text: string) => planOf(text).streamGraph.nodes.map(({ operator }) => operator.stateful);

  it('defaults by kind and stream', () =>
    assert.deepEqual(statefulIn(steps), [false, false, 'unknown', true, true, false]));
  it('counts a keyed stream as state only where the operator can keep some', () => {
    const keyed = (step: string) => statefulIn(`source a |> keyBy |> ${step}`)[1];
    const none = [
      'sink (print)',
      'sink (discard)',
      'watermarks',
      'map `x -> x`',
      'filter `(Test) (x) -> true`',
      'map `String::trim`',
    ];
    assert.deepEqual(
      none.map(keyed),
      none.map(() => false),
    );
    assert.deepEqual(['process `new P()`', 'map `new M()`', 'sink `new S()`'].map(keyed), [true, 'unknown', 'unknown']);
  });
  it('is unknown for a function that may be checkpointed', () =>
    assert.equal(statefulIn('source a |> flatMap `new Dedupe(x -> x)`')[1], 'unknown'));
  it('is unknown in an import, unless the kind settles it', () =>
    assert.deepEqual(statefulIn(`job "J" (imported: restPlan)\n${steps}`), [
      false,
      'unknown',
      'unknown',
      'unknown',
      true,
      false,
    ]));
});
