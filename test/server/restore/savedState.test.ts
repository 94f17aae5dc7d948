import assert from 'node:assert/strict';
import { sideOf } from '../../../server/restore/reading/side.ts';
import { attemptRestore } from '../../../server/restore/savepoint/attempt.ts';
import { judgeKeyGroups } from '../../../server/restore/savepoint/keyGroups.ts';
import { predictSavedState, type SavedState } from '../../../server/restore/savepoint/savedState.ts';
import { compare, planned, rowOf } from './compare.ts';

describe('what a savepoint records', () => {
  it("is predicted for every operator, with its task's max parallelism", () => {
    const job = planned('source s (kafka, maxParallelism: 64) |> map m |> keyBy |> reduce r (parallelism: 100)');
    const { operators } = predictSavedState(sideOf(job)).saved;
    assert.deepEqual(
      operators.map(({ id }) => id),
      job.plan.jobGraph.operatorIds,
    );
    assert.deepEqual(
      operators.map(({ maxParallelism, hasState, isKeyed, taskHasState }) => [
        maxParallelism,
        hasState,
        isKeyed,
        taskHasState,
      ]),
      [
        [64, true, false, true],
        [64, false, false, true],
        [256, true, true, true],
      ],
    );
  });

  it('is held against a new job without the job that wrote it', () => {
    const next = sideOf(planned('source s (kafka) |> keyBy |> reduce total (parallelism: 20)'));
    const total = { label: { handle: 'total', role: 'operator' }, hasState: true, isKeyed: true } as const;
    const saved: SavedState = {
      operators: [{ ...total, id: 'total', maxParallelism: 16, isMaxParallelismGuessed: false, taskHasState: true }],
    };
    const attempt = attemptRestore(saved, next, ({ operator }) => ({
      id: operator.handle,
      isUnknown: false,
      isAssumed: false,
    }));
    const [judgement, ...more] = judgeKeyGroups(attempt, () => false).values();
    assert.deepEqual([judgement?.verdict, judgement?.remedy?.value, more], ['restore-fails', 16, []]);
  });

  it('is unknown for a source that runs inside the task that reads it', () => {
    const job = (options: string) =>
      `source a (kafka, uid: "a")\nsource b (kafka, uid: "b")\nconnect(a, b) |> operator m (uid: "m", stateful: true${options})`;
    const [apart, chained] = [job(''), job(', chaining: headWithSources')];
    for (const report of [compare(apart, chained), compare(chained, apart), compare(chained, chained)]) {
      assert.deepEqual(
        report.operators.map(({ verdict }) => verdict),
        ['unknown', 'unknown', 'restores'],
      );
      assert.match(rowOf(report, 'a').cause!, /inside the task that reads it/);
    }
    assert.deepEqual(rowOf(compare(apart, chained), 'a').changes, ['now chained to `m`']);
  });
});
