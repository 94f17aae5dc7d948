import assert from 'node:assert/strict';
import { analyze } from '../../../../server/analysis/analyze.ts';
import type { Surroundings } from '../../../../server/job/settings.ts';
import type { ImportedOperator } from '../../../../server/sources/real/importedJob.ts';
import { realSource } from '../../../../server/sources/real/source.ts';

/** What a jar shows of a source without watermarks, an event-time window and a file sink. */
function findingsOfJar(code: string, surroundings?: Surroundings) {
  const source: ImportedOperator = { name: 'Source: orders', edges: [], bounded: false, observedWatermarks: 'none' };
  const window: ImportedOperator = {
    name: 'total',
    description: 'Window(TumblingEventTimeWindows(60000), EventTimeTrigger, Sum, PassThroughWindowFunction)',
    kind: 'window',
    edges: [{ from: source, partitioner: 'HASH' }],
  };
  const after = (from: ImportedOperator, name: string): ImportedOperator => ({
    name,
    edges: [{ from, partitioner: 'FORWARD' }],
  });
  const writer: ImportedOperator = { ...after(window, 'out: Writer'), delivery: 'exactlyOnce' };
  const operators = [source, window, writer, after(writer, 'out: Committer')];
  const jar = realSource({ format: 'jar', config: {}, operators, notes: [] }, '', surroundings);
  return analyze(jar).findings.filter((finding) => finding.code === code);
}

const adviceOn = (code: string, surroundings?: Surroundings) =>
  findingsOfJar(code, surroundings).flatMap(({ fixes }) => fixes?.().map(({ advice }) => advice) ?? []);

describe('a job without text', () => {
  it('is told of a window that never fires, and what to write in Java', () => {
    const [finding, ...others] = findingsOfJar('no-watermarks');
    assert.match(finding?.message ?? '', /`total` never fires.*`orders` emits no watermarks/);
    assert.deepEqual([finding?.place, others], [undefined, []]);
    assert.match(adviceOn('no-watermarks').join(), /TumblingProcessingTimeWindows/);
  });
  it('is warned of a sink that never commits only once its cluster is known', () => {
    const severitiesOf = (surroundings?: Surroundings) =>
      findingsOfJar('never-commits', surroundings).map(({ severity }) => severity);
    const checkpointing = { cluster: [{ key: 'execution.checkpointing.interval', value: '1 min' }] };
    assert.deepEqual([undefined, { cluster: [] }, checkpointing].map(severitiesOf), [['info'], ['warning'], []]);
    assert.match(adviceOn('never-commits').join(), /`execution.checkpointing.interval: 1 min`/);
  });
  it('has the settings checked that are given from outside', () => {
    const subjectsOf = (code: string, surroundings: Surroundings) =>
      findingsOfJar(code, surroundings).map(({ subject }) => subject);
    assert.deepEqual(subjectsOf('ignored-setting', { overrides: [{ key: 'paralelism.default', value: '2' }] }), [
      { type: 'setting', key: 'paralelism.default', part: 'key', origin: 'override' },
    ]);
    assert.deepEqual(
      subjectsOf('invalid-checkpointing', { cluster: [{ key: 'state.checkpoints.dir', value: '/c' }] }),
      [{ type: 'setting', key: 'state.checkpoints.dir', part: 'value', origin: 'cluster' }],
    );
  });
});
