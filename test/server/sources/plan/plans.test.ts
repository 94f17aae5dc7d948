import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { format } from '../../../../grammar/format.ts';
import { analyzeText } from '../../../../server/sources/sluice/analyzeText.ts';
import { generateOperatorIds } from '../../../../server/flink/operatorIds.ts';
import { importPlan } from '../../../support/importPlan.ts';
import { looksLikePlan } from '../../../../server/sources/plan/readPlan.ts';
import { planOf } from '../../../support/check.ts';
import { fixture, readFixture } from '../../../support/paths.ts';
import { plannedTasks, realTasks, type RestAnswer } from './roundTrip.ts';

const imported = (path: string) => importPlan(readFixture('plans', path));
const answerOf = (path: string) => JSON.parse(readFixture('plans', path)) as RestAnswer;
const taskNames = (text: string) => planOf(text).jobGraph.vertices.map(({ name }) => name);

describe("Flink's own plans", () => {
  const paths = readdirSync(fixture('plans')).flatMap((folder) =>
    readdirSync(fixture('plans', folder))
      .filter((name) => /\.json$|^explain/.test(name) && `${folder}/${name}` !== 'dataset-1.14/execution-plan.json')
      .map((name) => `${folder}/${name}`),
  );

  for (const path of paths)
    it(`${path} gives a formatted file without a warning${path.includes('/rest-') ? ', and the real tasks' : ''}`, () => {
      const text = imported(path);
      assert.ok(looksLikePlan(readFixture('plans', path)) && !looksLikePlan(text));
      assert.equal(format(text), text);
      assert.match(text, /^\/\/ Imported from .* lacks/m);
      assert.deepEqual(
        analyzeText(text).findings.map(({ message }) => message),
        [],
      );
      if (!path.includes('/rest-')) return;
      const answer = answerOf(path);
      assert.deepEqual(plannedTasks(planOf(text), answer), realTasks(answer));
    });

  for (const job of [
    'clickstream-sessions-2.2',
    'etl-chaining-2.2',
    'sql-statement-set-2.2',
    'branches-1.13',
    'sql-1.13',
  ])
    it(`${job} is wired so that it generates the real ids`, () => {
      const { streamGraph, jobGraph } = planOf(imported(`${job}/rest-job.json`));
      const generated = generateOperatorIds(streamGraph, jobGraph.chaining);
      assert.deepEqual(
        jobGraph.vertices.map(({ head }) => generated[head.index]),
        jobGraph.vertices.map(({ id }) => id),
      );
    });

  for (const path of [
    'clickstream-sessions-2.2/execution-plan.json',
    'sql-group-aggregate-2.2/explain.txt',
    'sql-1.14/execution-plan.json',
  ])
    it(`${path}, of a job without uids or hints, gives the real task ids`, () => {
      const ids = planOf(imported(path)).jobGraph.vertices.map(({ id }) => id);
      assert.deepEqual(
        ids.sort(),
        realTasks(answerOf(path.replace(/\/.*/, '/rest-plan.json'))).map(({ id }) => id),
      );
    });

  it('keeps arrows and commas that are part of a name', () => {
    assert.match(imported('etl-chaining-2.2/rest-job.json'), /label: "cents -> euros, rounded"/);
    assert.match(imported('branches-1.13/rest-plan.json'), /label: "orders \(eu, us\)"/);
    assert.match(
      imported('sql-1.13/rest-plan.json'),
      /label: "Calc\(select=\[id, amount\], where=.*'a -> \(b, c'.*\)",?$/m,
    );
  });

  it('names steps after their operators, and reads windows', () => {
    const text = imported('clickstream-sessions-2.2/execution-plan.json');
    assert.match(text, /^source webClicks \(label: "web clicks"\)$/m);
    assert.match(text, /\|> keyBy\n {2}\|> window eventTimeSessionWindows \(session, gap: 30m,/);
    assert.match(imported('branches-1.17/rest-job.json'), /sliding,\s+size: 5m,\s+slide: 30s,\s+time: processing/);
  });

  it('says that a running adaptive batch job has only the tasks created so far', () => {
    const heading = (path: string) => imported(path).split('\n\n')[0]!.replaceAll('\n//', '');
    assert.match(heading('sql-batch-report-2.2/rest-job.json'), /tasks created so far, and 7 more operators/);
    assert.match(heading('sql-batch-report-2.2/rest-plan.json'), /tasks created so far/);
    assert.doesNotMatch(heading('sql-batch-report-2.2/rest-job-finished.json'), /so far/);
  });

  it('reproduces a forward edge that overrides have stretched', () => {
    const answer = answerOf('etl-chaining-2.2/rest-plan.json');
    answer.plan.nodes.find(({ id }) => id.startsWith('e6ec59'))!.parallelism = 7;
    const text = importPlan(JSON.stringify(answer));
    assert.match(text, /pipeline.jobvertex-parallelism-overrides: e6ec59\w+:7$/m);
    assert.deepEqual(plannedTasks(planOf(text), answer), realTasks(answer));
  });

  it('finds the plan in the output of flink info', () => {
    const plan = readFixture('plans', 'fraud-detection-2.2/execution-plan.json');
    const info = `WARNING: Unknown module\n----------------------- Execution Plan -----------------------\n${plan}\n${'-'.repeat(62)}\n\nNo description provided.\n`;
    assert.ok(looksLikePlan(info));
    assert.deepEqual(taskNames(importPlan(info)), taskNames(importPlan(plan)));
  });

  it('finds the plan in the table that the SQL client draws around it', () => {
    const explain = readFixture('plans', 'sql-group-aggregate-2.2/explain.txt');
    assert.equal(
      importPlan(`+--------+\n| result |\n+--------+\n| ${explain} |\n+--------+\n1 row in set\n`),
      importPlan(explain),
    );
  });
});
