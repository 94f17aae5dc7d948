import assert from 'node:assert/strict';
import { overridesBetween, overridesOfImport } from '../../../server/restore/overrides.ts';
import { importPlan } from '../../support/importPlan.ts';
import { readFixture } from '../../support/paths.ts';
import { restAnswerOf } from '../sources/plan/roundTrip.ts';
import { compare, edited, planned, rowOf } from './compare.ts';

const JOB = `config { parallelism.default: 2 }
source events (kafka, topic: "events")
  |> map parse
  |> keyBy(user)
  |> reduce total
  |> sink out (discard)`;

const imported = (path: string) => importPlan(readFixture('plans', path));

function check(old: string, next: string, name: string, verdict: string, cause?: RegExp): void {
  const row = rowOf(compare(old, next), name);
  assert.equal(row.verdict, verdict, row.cause ?? '');
  if (cause) assert.match(row.cause!, cause);
}

describe('verdicts', () => {
  const cases: [string, string | RegExp, string, string, RegExp?][] = [
    ['a renamed operator', 'reduce total', 'reduce total (label: "sum")', 'restores'],
    [
      'a broken chain',
      'map parse',
      'map parse (parallelism: 3)',
      'restore-fails',
      /^Changing `parse`'s parallelism unchained it, which changed `total`'s generated id/,
    ],
    [
      'a new chain',
      'map parse',
      'map parse (chaining: head)',
      'restore-fails',
      /^Unchaining `parse` \(`parse` has `chaining: head`\)/,
    ],
    [
      'a uid upstream',
      'map parse',
      'map parse (uid: "p")',
      'restore-fails',
      /^Giving `parse` a uid changed `total`'s generated id/,
    ],
    [
      'a step in another branch',
      /$/,
      '\nsource more (kafka) |> sink other (discard)',
      'restore-fails',
      /^Adding `more`/,
    ],
    ['another key', 'keyBy(user)', 'keyBy(country)', 'unknown', /key changed from `user` to `country`/],
    ['another kind', 'reduce total', 'window total', 'unknown', /from `reduce` to `window \(tumbling\)`/],
    [
      'an operator that is no longer keyed',
      /keyBy.*\s+\|> reduce total/,
      'rebalance |> process total',
      'state-lost',
      /no longer keyed/,
    ],
    [
      'a stateless operator in its place',
      /keyBy.*\s+\|> reduce total/,
      'rebalance |> map other',
      'state-lost',
      /goes to `other`/,
    ],
  ];
  for (const [what, from, to, verdict, cause] of cases)
    it(`${what}: ${verdict}`, () => check(JOB, edited(JOB, from, to), 'total', verdict, cause));

  it('doubts a key selector that changed', () => {
    const old = edited(JOB, '(user)', ' `e -> e.user`');
    check(old, edited(old, 'e.user', 'e.country'), 'total', 'unknown', /key changed/);
  });

  it('doubts a source that reads something else', () => {
    check(JOB, edited(JOB, '"events"', '"orders"'), 'events', 'unknown', /offsets are those of `events`/);
    check(
      JOB,
      edited(JOB, 'kafka, topic: "events"', 'file'),
      'events',
      'unknown',
      /`source \(kafka\)` to `source \(file\)`/,
    );
  });

  it('sees two operators swap their state, although Flink starts', () => {
    const branch = (name: string) => `\nevents |> keyBy |> reduce ${name}`;
    const report = compare(
      `source events (kafka)${branch('a')}${branch('b')}`,
      `source events (kafka)${branch('b')}${branch('a')}`,
    );
    assert.equal(report.restore, 'fails');
    assert.match(rowOf(report, 'a').cause!, /order of the steps.*goes to `b`/);
  });

  it('tells unnamed operators apart by their neighbours, or says that it cannot', () => {
    const branch = (sink: string) => `\nevents |> keyBy |> reduce |> sink ${sink} (discard)`;
    const old = `source events (kafka)${branch('a')}${branch('b')}`;
    assert.equal(compare(old, `source events (kafka)${branch('b')}${branch('a')}`).restore, 'fails');
    const single = 'source events (kafka) |> keyBy |> reduce |> rebalance |> sink out (discard)';
    check(single, edited(single, 'reduce', 'reduce |> keyBy |> reduce'), 'reduce', 'unknown', /looks just like/);
  });

  it('does not guess whether a process function keeps state', () => {
    const old = 'source a (kafka, uid: "a") |> process p |> sink out (discard)';
    const next = edited(old, '|> process p ', '');
    check(old, next, 'p', 'unknown', /only if `p` keeps state/);
    check(edited(old, 'process p', 'process p (stateful: false)'), next, 'p', 'stateless');
    check(edited(old, 'process p', 'process p (stateful: true)'), next, 'p', 'restore-fails');
  });

  it('lets a new stateful operator start empty', () => {
    const report = compare(JOB, `${JOB}\ntotal |> keyBy(user) |> window hourly`);
    assert.deepEqual([report.restore, rowOf(report, 'hourly').verdict], ['ok', 'starts-empty']);
    assert.deepEqual(report.notes, []);
  });

  it('does not vouch for another max parallelism in reactive mode', () => {
    const reactive = `config { scheduler-mode: reactive }\n${JOB}`;
    assert.equal(compare(reactive, reactive).restore, 'ok');
    check(reactive, edited(reactive, 'default: 2', 'default: 100'), 'total', 'unknown', /reactive mode/);
  });

  it('has no answer for batch, and fails a job that Flink rejects', () => {
    const batch = 'config { execution.runtime-mode: BATCH }\nsource a |> sink b (discard)';
    assert.equal(compare(batch, batch).restore, 'unknown');
    assert.equal(
      compare(JOB, edited(JOB, 'map parse', 'forward |> map parse (parallelism: 3)')).headline,
      'Flink rejects the new job.',
    );
  });

  it('lists what happened to the tasks', () => {
    const { tasks, summary } = compare(JOB, edited(JOB, 'map parse', 'map parse (parallelism: 3)'));
    assert.deepEqual(
      tasks.map(({ name, status, changes }) => [name, status, ...changes]),
      [
        ['Source: events', 'changed', 'loses `parse`', 'new id'],
        ['parse', 'added'],
        ['total -> out: Writer', 'changed', 'new id'],
      ],
    );
    assert.deepEqual([summary.old.slotsNeeded, summary.new.slotsNeeded], [2, 3]);
  });
});

describe('verdicts on imports', () => {
  const clicks = imported('clickstream-sessions-2.2/rest-job.json');
  const fraud = imported('fraud-detection-2.2/rest-job.json');

  it('know that a job restores its own savepoint', () => assert.equal(compare(fraud, fraud).restore, 'ok'));

  it('know nothing from execution plans', () => {
    const plan = imported('fraud-detection-2.2/execution-plan.json');
    assert.equal(compare(plan, plan).restore, 'unknown');
  });

  it('know only the ids of the heads of chains in two different runs, and nothing of their code', () => {
    const report = compare(fraud, edited(fraud, /jobId: "\w+"/, `jobId: "${'a'.repeat(32)}"`), { isUnedited: true });
    assert.equal(report.restore, 'unknown');
    assert.match(rowOf(report, 'payments').cause!, /gets the old state.*A plan does not show its code/);
    assert.match(rowOf(report, 'enrichCustomer').cause!, /does not show `enrichCustomer`'s id/);
  });

  it('do not take what a file knows, and a plan does not, for an edit', () => {
    const file = 'source s (kafka) |> rebalance |> filter slow';
    const plan = importPlan(restAnswerOf(planned(file).plan, 'a'.repeat(32)));
    check(plan, file, 'slow', 'unknown', /^`slow` keeps no state, and the plan does not show whether it kept any/);
  });

  it('do not take an old id at its word after an edit', () => {
    check(
      clicks,
      edited(clicks, 'filter filter1 (', 'filter filter1 (parallelism: 5, '),
      'eventTimeSessionWindows',
      'restore-fails',
      /unchained/,
    );
    check(
      fraud,
      edited(fraud, 'operator parse', 'operator parse (parallelism: 5)'),
      'score',
      'unknown',
      /whether `score` has a uid/,
    );
  });

  it('do not know whether a rebalance outlasts equal parallelisms', () => {
    const report = compare(clicks, edited(clicks, /(printToStdOut \([^)]*parallelism: )1/, '$13'));
    assert.equal(rowOf(report, 'eventTimeSessionWindows').verdict, 'unknown');
  });

  it('rescale within the max parallelism that was seen, and not above it', () => {
    const rescaled = (text: string, to: number) => text.replaceAll('parallelism: 4', `parallelism: ${to}`);
    const stateful = edited(fraud, 'operator score (', 'operator score (stateful: true,');
    assert.equal(compare(fraud, rescaled(fraud, 100)).restore, 'ok');
    check(stateful, rescaled(stateful, 721), 'score', 'restore-fails', /max parallelism of 720/);
    const plan = imported('fraud-detection-2.2/rest-plan.json');
    check(plan, rescaled(plan, 5), 'score', 'unknown', /does not show the max parallelism/);
  });

  describe('parallelism overrides', () => {
    const between = (old: string, next: string) =>
      Object.values(overridesBetween(planned(old), planned(next))!)[0] as string;

    it('give the real job the new parallelism, with its ids and chains', () => {
      const line = between(fraud, fraud.replaceAll('parallelism: 4', 'parallelism: 6'));
      assert.equal(line, 'pipeline.jobvertex-parallelism-overrides: 31c3b4d753c4b4cad412e2e4fa94f72f:6');
      const report = compare(fraud, edited(fraud, 'config {', `config {\n  ${line}`));
      assert.deepEqual(
        [report.restore, ...report.tasks.flatMap(({ changes }) => changes)],
        ['ok', 'parallelism 4 → 6'],
      );
    });

    it('are not needed when no parallelism changed', () =>
      assert.equal(overridesBetween(planned(fraud), planned(fraud)), undefined));

    it('cannot split a task, pass its max parallelism, or do without ids', () => {
      assert.match(
        between(fraud, edited(fraud, 'parallelism: 4', 'parallelism: 6')),
        /one task, which the line cannot split/,
      );
      assert.match(between(fraud, fraud.replaceAll('parallelism: 4', 'parallelism: 800')), /max parallelism 720/);
      const plan = imported('fraud-detection-2.2/execution-plan.json');
      assert.match(between(plan, plan.replaceAll('parallelism: 4', 'parallelism: 6')), /no task ids/);
    });

    it('name every task when there is nothing to compare with', () => {
      const overrides = overridesOfImport(planned(fraud));
      assert.match('line' in overrides ? overrides.line : '', /: 1e7320\w+:3,e635e8\w+:1,31c3b4\w+:4,a4f48a\w+:2$/);
    });
  });
});
