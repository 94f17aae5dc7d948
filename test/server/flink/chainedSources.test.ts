import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { explainBreaks } from '../../../server/explain/chains.ts';
import { importPlan } from '../../support/importPlan.ts';
import { writeSluice } from '../../../server/export/sluice/writeSluice.ts';
import { checkFinding, planOf } from '../../support/check.ts';
import { fixture, readFixture } from '../../support/paths.ts';
import { recordedGraph, recordedJar } from '../../support/realJobs.ts';
import { plannedTasks, realTasks, type RestAnswer } from '../sources/plan/roundTrip.ts';

describe('sources that Flink chains into a task', () => {
  const recordings = readdirSync(fixture('graphs')).flatMap((name) => {
    const { tasks = [], nodes } = recordedGraph(name);
    return tasks.some(({ chainedSources }) => chainedSources.length) ? { name, tasks, nodes } : [];
  });

  it('are among the recordings', () => assert.ok(recordings.length >= 14));

  for (const { name, tasks, nodes } of recordings) {
    it(`${name}: the file of the jar gives Flink's tasks and every id, without being told any`, () => {
      const text = writeSluice(recordedJar(name));
      assert.doesNotMatch(text, /\bid: /);
      const { vertices, operatorIds } = planOf(text).jobGraph;
      assert.deepEqual(
        vertices.map((task) => [task.id, task.name, task.inputs.map(({ source }) => source.id)]),
        tasks.map((task) => [task.id, task.name, task.inputs.map(({ from }) => from)]),
      );
      assert.deepEqual(operatorIds.toSorted(), nodes.map(({ id }) => id).sort());
    });

    it(`${name}: the file of the REST plan gives Flink's tasks`, () => {
      const json = readFixture('graphs', name, 'rest-plan.json');
      const plan = planOf(importPlan(json));
      assert.deepEqual(plan.jobGraph.vertices.map((task) => task.name).sort(), tasks.map((task) => task.name).sort());
      const answer = JSON.parse(json) as RestAnswer;
      // Under the adaptive batch scheduler the answer has no parallelism yet, where Sluice gives an upper bound.
      if (!name.includes('adaptive')) assert.deepEqual(plannedTasks(plan, answer), realTasks(answer));
    });
  }

  it('are read from the name of a task where they describe themselves in their own way', () => {
    const id = 'a'.repeat(32);
    const answer = {
      vertices: [{ id, name: 'join [Source: left, Source: right] -> out: Writer' }],
      plan: { nodes: [{ id, parallelism: 2, description: 'join [orders, payments]<br/>+- out: Writer<br/>' }] },
    };
    const [task] = planOf(importPlan(JSON.stringify(answer))).jobGraph.vertices;
    assert.deepEqual(
      task?.chainedSources.map(({ operator }) => operator.handle),
      ['left', 'right'],
    );
  });

  it('each have a reason where they stay apart', () => {
    const plan = planOf(`source shared |> sink copy
      connect(source alone, shared, source old (legacy: true), source read |> map parse, union(source a, source b))
        |> operator merge (chaining: headWithSources)`);
    assert.deepEqual(
      plan.streamGraph.nodes.at(-1)?.inEdges.map((edge) => explainBreaks(plan, edge).join()),
      [
        '',
        '`shared` has another reader',
        '`merge` chains only to sources, and not to legacy ones',
        '`merge` chains only to sources',
        '`a` reaches `merge` in a union',
        '`b` reaches `merge` in a union',
      ],
    );
  });

  it('are checked for subtasks without a partition, like any source', () => {
    checkFinding(
      'idle-source-subtasks',
      `config {
  parallelism.default: 2
}
connect(source a (kafka, «partitions: 1»), source b) |> operator merge (chaining: headWithSources) |> sink out`,
      /^`a` has 1 partition for 2 subtasks/,
    );
  });

  it('take their max parallelism from the head of the task', () => {
    checkFinding(
      'ignored-setting',
      'connect(source a («maxParallelism: 64»), source b) |> operator merge (chaining: headWithSources) |> sink out',
      /`merge`, so it runs with 128\. Set it there, or give this source a task of its own with `chaining: never`\.$/,
    );
  });
});
