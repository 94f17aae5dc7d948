import assert from 'node:assert/strict';
import { analyze, isPlanned } from '../../../../server/analysis/analyze.ts';
import { planJob, type Plan } from '../../../../server/flink/plan.ts';
import { applyChanges } from '../../../../server/job/applyChanges.ts';
import type { Surroundings } from '../../../../server/job/settings.ts';
import type { GraphTask, JarGraph } from '../../../../server/sources/graph/jarReport.ts';
import { realSource } from '../../../../server/sources/real/source.ts';
import { recordedGraph, recordedJar } from '../../../support/realJobs.ts';

function analysed(name: string, edit?: (graph: JarGraph) => void, surroundings?: Surroundings) {
  const graph = recordedGraph(name);
  edit?.(graph);
  const analysis = analyze(realSource(recordedJar(name, graph), '', surroundings));
  assert.ok(isPlanned(analysis));
  return { ...analysis, reports: analysis.findings.filter(({ code }) => code === 'model-differs') };
}

function taskIn({ tasks }: JarGraph, name: string): GraphTask {
  return tasks?.find((task) => task.name === name) ?? assert.fail(`There is no task ${name}`);
}

const exchangesOf = ({ jobGraph }: Plan) => jobGraph.edges.map((edge) => `${edge.result.type} ${edge.partitioner}`);
const vertexIn = ({ jobGraph }: Plan, name: string) => jobGraph.vertices.find((vertex) => vertex.name === name);

describe('a window that emits only at the end of its stream', () => {
  for (const version of ['1.20', '2.2'])
    it(`is followed by a blocking exchange on Flink ${version}, which is shown in place of the model's`, () => {
      const { job, plan, reports, valid } = analysed(`end-of-stream-${version}`);
      assert.deepEqual(
        reports.map(({ message }) => message),
        [
          "Flink makes the exchange from `total` to `out` blocking REBALANCE, where Sluice expects pipelined REBALANCE. The tasks shown are Flink's own, and what a change would do to them is unknown.",
        ],
      );
      assert.ok(valid);
      assert.deepEqual([exchangesOf(plan), plan.summary.regions], [['pipelined HASH', 'blocking REBALANCE'], 3]);
      const model = planJob({ ...job, observed: undefined });
      assert.deepEqual([exchangesOf(model), model.summary.regions], [['pipelined HASH', 'pipelined REBALANCE'], 1]);
    });

  it("keeps Flink's graph on the way to the panel, and under what does not decide tasks", () => {
    const overrides = [
      { key: 'taskmanager.numberOfTaskSlots', value: '8' },
      { key: 'parallelism.default', value: '2' },
    ];
    const { job } = analysed('end-of-stream-2.2', undefined, { overrides, version: '2.2' });
    const changed = applyChanges(JSON.parse(JSON.stringify(job)), [
      { type: 'taskManagers', count: 3 },
      { type: 'setting', key: 'execution.checkpointing.interval', value: '1 min' },
    ]);
    assert.equal(planJob(changed).differences.length, 1);
  });

  it('is not compared with that graph once it has changed', () => {
    const { job } = analysed('end-of-stream-2.2');
    const changed = [
      applyChanges(job, [{ type: 'operator', call: 'total', set: { parallelism: 5 } }]),
      applyChanges(job, [{ type: 'setting', key: 'parallelism.default', value: '5' }]),
      analysed('end-of-stream-2.2', undefined, { overrides: [{ key: 'parallelism.default', value: '5' }] }).job,
    ];
    for (const plan of changed.map(planJob))
      assert.deepEqual([plan.differences, vertexIn(plan, 'total')?.parallelism], [[], 5]);
    assert.deepEqual(analysed('end-of-stream-2.2', undefined, { version: '2.0' }).plan.differences, []);
  });
});

describe('a recorded graph that is altered to differ from the model', () => {
  const altered = (edit: (graph: JarGraph) => void, message: RegExp) => {
    const { plan, reports } = analysed('groups-2.2', edit);
    assert.equal(reports.length, 1);
    assert.match(reports[0]?.message ?? '', message);
    return plan;
  };

  it('shows its parallelism and max parallelism', () => {
    const plan = altered(
      (graph) => Object.assign(taskIn(graph, 'sum'), { parallelism: 7, maxParallelism: 70 }),
      /^Flink gives the task of `sum` parallelism 7, where Sluice expects 2\. They differ in 1 more place\./,
    );
    const sum = vertexIn(plan, 'sum');
    assert.deepEqual([sum?.parallelism, sum?.maxParallelism, plan.summary.slots], [7, 70, 9]);
  });

  it('shows its ids', () => {
    const id = 'a'.repeat(32);
    const plan = altered((graph) => (taskIn(graph, 'out: Writer').id = id), /task of `out` the id a{32}, where/);
    assert.equal(vertexIn(plan, 'out: Writer')?.id, id);
  });

  it('works out slots from its slot sharing groups', () => {
    const together = altered(
      ({ tasks = [] }) => tasks.forEach((task) => (task.slotSharingGroup = 0)),
      /^Flink lets `sum` and `numbers` share/,
    );
    const apart = altered(
      (graph) => (taskIn(graph, 'out: Writer').slotSharingGroup = 9),
      /^Flink does not let `out` and `sum` share/,
    );
    assert.deepEqual(
      [together, analysed('groups-2.2').plan, apart].map(({ summary }) => summary.slots),
      [4, 6, 7],
    );
  });

  it('shows a chain that it cuts', () => {
    const id = 'b'.repeat(32);
    const plan = altered(({ tasks = [] }) => {
      const [first = assert.fail(), sum = assert.fail()] = tasks;
      const clean = first.operators.pop() ?? assert.fail();
      const input = { from: first.id, partitioner: 'FORWARD', pointwise: true, result: 'PIPELINED_BOUNDED' };
      tasks.push({ ...first, id, name: 'clean', operators: [clean], inputs: [input] });
      sum.inputs.forEach((edge) => (edge.from = id));
    }, /^Flink does not chain `parse` to `clean`, as Sluice would\./);
    const clean = vertexIn(plan, 'clean');
    assert.deepEqual([plan.summary.tasks, clean?.id, clean?.inputs[0]?.partitioner], [5, id, 'FORWARD']);
  });

  it('shows a chain that it joins', () => {
    const plan = altered((graph) => {
      const [wide, out] = [taskIn(graph, 'wide'), taskIn(graph, 'out: Writer')];
      wide.operators.push(...out.operators);
      graph.tasks = graph.tasks?.filter((task) => task !== out);
    }, /^Flink chains `wide` to `out`, which Sluice would not\./);
    assert.deepEqual(
      vertexIn(plan, 'wide')?.operators.map(({ operator }) => operator.handle),
      ['wide', 'out'],
    );
  });
});

describe('a jar of which Flink makes no job graph', () => {
  it("gets the model's finding where the model knows the reason", () => {
    const errors = analysed('rejected-2.2').findings.filter(({ severity }) => severity === 'error');
    assert.deepEqual(
      errors.map(({ code }) => code),
      ['co-location-conflict'],
    );
  });

  it("gets Flink's words, without secrets, where it does not", () => {
    const { valid, reports } = analysed('groups-2.2', (graph) =>
      Object.assign(graph, { tasks: undefined, rejected: 'No access with password=hunter22' }),
    );
    assert.deepEqual([valid, reports.map(({ severity }) => severity)], [false, ['error']]);
    assert.match(reports[0]?.message ?? '', /: No access with password=\*+$/);
  });
});
