import assert from 'node:assert/strict';
import { strategiesOf } from '../../../server/flink/cluster.ts';
import { deploy } from '../../../server/flink/scheduler/deployment.ts';
import { failOver } from '../../../server/flink/scheduler/failover.ts';
import { simulate } from '../../../server/flink/scheduler/schedule.ts';
import { planOf } from '../../support/check.ts';
import { BATCH, planOn, subtaskOf } from './support.ts';

const MODE = 'taskmanager.load-balance.mode';
const LEGACY = { 'jobmanager.scheduler.scheduling-strategy': 'legacy' };
const OLD_BATCH = { 'execution.runtime-mode': 'BATCH' };

describe('each strategy answers differently from the others', () => {
  describe('scheduling', () => {
    it('Eager deploys nothing where PipelinedRegion deploys the regions that fit', () => {
      const starts = (config = {}) =>
        simulate(
          planOn([1, 2], 'source a (kafka, parallelism: 3) |> map b (parallelism: 3)', config, '1.12'),
        ).regions.map(({ start }) => start);
      assert.deepEqual(starts(), [0, 0, null]);
      assert.deepEqual(starts(LEGACY), [null, null, null]);
    });

    it('LazyFromSources starts a subtask on its first input, PipelinedRegion on its last', () => {
      const job = `source a (duration: 2s)\nsource b (duration: 9s)\nunion(a |> rebalance, b |> rebalance) |> map c`;
      const last = (config = {}) => simulate(planOn([1, 3], job, { ...OLD_BATCH, ...config }, '1.12')).regions[2];
      assert.deepEqual(last(), { region: 2, ready: 9, start: 9, end: 10 });
      assert.deepEqual(last(LEGACY), { region: 2, ready: 2, start: 2, end: 9 });
    });

    it('1.12 waits for all of a blocking result, later versions for the part that they read', () => {
      const job = 'source a (parallelism: 3) |> rescale |> map b (parallelism: 3)';
      assert.deepEqual([...simulate(planOn([1, 2], job, OLD_BATCH, '1.12')).startOf], [0, 0, 1, 2, 2, 3]);
      assert.deepEqual([...simulate(planOn([1, 2], job, BATCH)).startOf], [0, 0, 1, 1, 2, 2]);
    });

    it('a hybrid result is read while it is written, if there is a slot', () => {
      const hybrid = { ...BATCH, 'execution.batch-shuffle-mode': 'ALL_EXCHANGES_HYBRID_FULL' };
      const job = 'source a (duration: 5s) |> rebalance |> map b (duration: 2s)';
      const total = (slots: number, config: typeof BATCH) => simulate(planOn([1, slots], job, config)).totalTime;
      assert.deepEqual([total(2, BATCH), total(2, hybrid), total(1, hybrid)], [7, 5, 7]);
    });
  });

  describe('load balance', () => {
    const job = 'source a (kafka, parallelism: 2) |> map b (parallelism: 6) |> sink c (discard, parallelism: 3)';
    const outcome = (config: Record<string, string>, version?: string, taskManagers: number | null = 3) => {
      const deployment = deploy(planOn([taskManagers ?? undefined, 4], job, config, version));
      const { best, worst } = deployment.load!;
      return `${deployment.taskManagers.map(({ slots }) => slots.length).join('/')} ${best}-${worst}`;
    };

    it('NONE fills, SLOTS spreads, TASKS evens out', () =>
      assert.deepEqual(
        ['NONE', 'SLOTS', 'TASKS'].map((mode) => outcome({ [MODE]: mode })),
        ['4/2/0 6-9', '2/2/2 4-6', '4/2/0 7-7'],
      ));

    it('the older key spreads until 2.0, unless the newer one is set', () => {
      const older = { 'cluster.evenly-spread-out-slots': 'true' };
      assert.deepEqual(
        [
          outcome(older, '1.12'),
          outcome(older, '1.20'),
          outcome(older, '2.2'),
          outcome({ ...older, [MODE]: 'NONE' }, '1.20'),
        ],
        ['2/2/2 4-6', '2/2/2 4-6', '4/2/0 6-9', '4/2/0 6-9'],
      );
    });

    it('TaskManagers that start on demand are filled even under SLOTS', () =>
      assert.equal(outcome({ [MODE]: 'SLOTS' }, '2.2', null), '4/2 6-9'));

    it('MIN_RESOURCES goes to the TaskManager that is in use, NONE to the first', () => {
      // The slots of `a` idle out while `b` runs on TaskManager 1; `c` then needs one more than that of `b`.
      const stages = `source a (parallelism: 2) |> filter (parallelism: 2)
        source b (duration: 5m) |> rebalance |> map c (parallelism: 2)`;
      const placeOfC = (mode: string) =>
        [...simulate(planOn([2, 2], stages, { ...BATCH, [MODE]: mode })).taskManagerOf].slice(-2);
      assert.deepEqual(
        [placeOfC('NONE'), placeOfC('MIN_RESOURCES')],
        [
          [1, 0],
          [1, 1],
        ],
      );
    });
  });

  describe('slot selection', () => {
    it('LocationPreference follows the producer, where the first free slot is elsewhere', () => {
      const job = 'source a |> filter\nsource b (duration: 2s) |> rebalance |> map c';
      assert.deepEqual([...simulate(planOn([2, 1], job, BATCH)).taskManagerOf], [0, 1, 1]);
    });

    it('and ignores an input with more than 8 consumers', () => {
      const firstOfC = (width: number) => {
        const job = `source a |> filter\nsource b (duration: 2s) |> rebalance |> map c (parallelism: ${width})`;
        return simulate(planOn([2, 1], job, BATCH)).taskManagerOf[2];
      };
      assert.deepEqual([firstOfC(8), firstOfC(9)], [1, 0]);
    });

    const job = 'source a (kafka, parallelism: 2) |> map b (parallelism: 6) |> sink c (discard, parallelism: 3)';
    const landing = (config: Record<string, string>) => {
      const plan = planOn([2, 3], job, config);
      const { taskManagerBefore, schedule } = failOver(plan, { subtask: 0 });
      const ofB = (placed: Int32Array) => placed.subarray(2, 8).join('');
      return { before: ofB(taskManagerBefore), after: ofB(schedule.taskManagerOf) };
    };

    it('after a failure, the default takes the first free slot and EvenlySpreadOut the least used TaskManager', () => {
      assert.equal(landing({}).after, '000111');
      assert.equal(landing({ [MODE]: 'SLOTS' }).after, '010101');
    });

    it('PreviousAllocation takes the slots that it had', () => {
      const { before, after } = landing({ 'execution.state-recovery.from-local': 'true' });
      assert.equal(after, before);
      assert.notEqual(after, landing({}).after);
    });

    it('state to restore draws a subtask to the TaskManager that it was on', () => {
      const keyed =
        'source a (kafka, parallelism: 2) |> keyBy |> reduce b (parallelism: 6) |> rebalance |> map c (parallelism: 3)';
      const stays = (config: Record<string, string>) => {
        const { taskManagerBefore, schedule } = failOver(planOn([2, 3], keyed, config), { subtask: 0 });
        return taskManagerBefore.join() === schedule.taskManagerOf.join();
      };
      assert.deepEqual([stays({ 'execution.checkpointing.interval': '1 min' }), stays({})], [true, false]);
    });
  });

  it('failover: region restarts one pipeline; full and the adaptive scheduler restart all', () => {
    const restarts = (config: Record<string, string>) => {
      const plan = planOn([1, 2], 'source a (kafka) |> map b (chaining: head)', {
        ...config,
        'parallelism.default': '2',
      });
      return failOver(plan, { subtask: subtaskOf(plan, 'b#1') }).restarts;
    };
    assert.deepEqual(restarts({}), [1, 3]);
    assert.deepEqual(restarts({ 'jobmanager.execution.failover-strategy': 'full' }), [0, 1, 2, 3]);
    assert.deepEqual(restarts({ 'jobmanager.scheduler': 'Adaptive' }), [0, 1, 2, 3]);
  });
});

describe('a job with neither checkpoints nor a restart strategy', () => {
  const restarts = (header: string) => strategiesOf(planOf(`${header}\nsource a |> map b`)).restarts;

  it('ends at its first failure, unless it comes from a plan, which shows neither', () =>
    assert.deepEqual(['', 'job "J" (imported: jar)', 'job "J" (imported: restPlan)'].map(restarts), [
      false,
      false,
      true,
    ]));
});
