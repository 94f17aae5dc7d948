import assert from 'node:assert/strict';
import { hashKey, subtaskOfHash, type KeyType } from '../../../server/flink/keyGroups.ts';
import rows from '../../fixtures/key-groups.json' with { type: 'json' };
import { checkFinding, checkFix, checkNoFinding, findingsOf } from '../../support/check.ts';

describe('key groups', () => {
  it('are those that Flink assigned', () => {
    for (const { type, key, parallelism, maxParallelism, keyGroup, subtask } of rows) {
      const hash = hashKey(String(key), type.toLowerCase().replace('integer', 'int') as KeyType);
      assert.deepEqual(
        [hash % maxParallelism, subtaskOfHash(hash, parallelism, maxParallelism)],
        [keyGroup, subtask],
        String(key),
      );
    }
  });
});

describe('key-group-skew', () => {
  const code = 'key-group-skew';
  const keyed = (options: string) => `source a |> keyBy |> reduce b (${options})`;

  it('gives the numbers', () =>
    checkFinding(code, keyed('«parallelism: 60»'), /128 key groups over 60 subtasks.*own 3 and others 2.*41% more/));
  it('starts at exactly 20%', () => {
    checkFinding(code, keyed('«parallelism: 3», maxParallelism: 5'), /20% more/);
    checkNoFinding(code, keyed('parallelism: 19'));
  });
  it('is quiet without a key, and where the max parallelism is not known', () => {
    checkNoFinding(code, 'source a |> rebalance |> map b (parallelism: 60)');
    checkNoFinding(code, `job "J" (imported: restPlan)\n${keyed('parallelism: 60')}`);
  });
  it('offers the nearest parallelism that divides, or a max parallelism with a warning', () => {
    checkFix(code, /./, keyed('parallelism: 60'), keyed('parallelism: 64'));
    checkFix(code, /savepoints/, keyed('parallelism: 60'), keyed('parallelism: 60, maxParallelism: 720'));
  });
});

describe('few-keys', () => {
  const code = 'few-keys';
  const keyed = (options: string, parallelism: number) =>
    `source a |> keyBy(k, ${options}) |> reduce b (parallelism: ${parallelism})`;

  it("shows each subtask's keys", () =>
    checkFinding(
      code,
      keyed('«keys»: ["a", "", "EU"]', 4),
      /2 of its 4 subtasks idle.*#0 gets `EU`; #2 gets `a` and `""`/,
    ));
  it('is quiet when they spread', () => checkNoFinding(code, keyed('keys: ["a", "EU"]', 2)));
  it('warns of what a cardinality makes certain, and informs of what it makes likely', () => {
    assert.equal(checkFinding(code, keyed('«cardinality»: 3', 8), /at least 5 stay idle/).severity, 'warning');
    assert.equal(checkFinding(code, keyed('«cardinality»: 16', 8), /probably/).severity, 'info');
    checkNoFinding(code, keyed('cardinality: 1000', 8));
  });
});

describe('idle-source-subtasks', () => {
  const code = 'idle-source-subtasks';
  const job = (source: string, rest: string) => `config { parallelism.default: 8 }\nsource a (${source}) |> ${rest}`;
  const stalls = (source: string, rest: string) =>
    /stalls/.test(findingsOf(job(`${source}, partitions: 3`, rest), code)[0]!.message);

  it('counts the idle subtasks', () =>
    checkFinding(code, job('kafka, «partitions: 3»', 'map b'), /leaves 5 with nothing to read/));
  it('says when an event-time window stalls', () => {
    assert.ok(stalls('kafka', 'keyBy |> window w'));
    assert.ok(stalls('kafka, idleness: 1m', 'watermarks |> keyBy |> window w'));
  });
  it('does not say so when the watermark moves on', () => {
    assert.ok(!stalls('kafka, idleness: 1m', 'keyBy |> window w'));
    assert.ok(!stalls('kafka', 'keyBy |> window w (time: processing)'));
    assert.ok(!stalls('kafka', 'rebalance |> watermarks |> keyBy |> window w'));
    assert.ok(!stalls('file', 'keyBy |> window w'));
  });
  it('informs of uneven partitions', () => {
    assert.equal(
      checkFinding(code, job('kafka, «partitions: 12»', 'map b'), /some read 2 and others 1/).severity,
      'info',
    );
    checkNoFinding(code, job('kafka, partitions: 16', 'map b'));
  });
});
