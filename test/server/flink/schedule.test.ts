import assert from 'node:assert/strict';
import { explainEvent, explainStall } from '../../../server/explain/schedule.ts';
import { deploy } from '../../../server/flink/scheduler/deployment.ts';
import { failOver } from '../../../server/flink/scheduler/failover.ts';
import { LIMITS } from '../../../server/flink/limits.ts';
import type { Plan } from '../../../server/flink/plan.ts';
import { simulate, type Schedule } from '../../../server/flink/scheduler/schedule.ts';
import { BATCH, planOn, subtaskOf } from './support.ts';

const story = (plan: Plan, { events }: Schedule) =>
  events.map((event) => `${event.time} ${explainEvent(plan, event).replaceAll('`', '')}`);

const STAGES = `source a (parallelism: 3, duration: 10s)
  |> rebalance |> map b (parallelism: 2, duration: 4s) |> map c (parallelism: 2, duration: 2s)
  |> rebalance |> map d`;

describe('the schedule', () => {
  it('waits for no slot without taskManagers; a chain takes the sum of its durations, or 1 s', () => {
    const { regions, totalTime, peakSlots, taskManagers } = simulate(planOn([undefined, 2], STAGES, BATCH));
    assert.deepEqual(
      regions.map(({ start, end }) => `${start}-${end}`),
      ['0-10', '0-10', '0-10', '10-16', '10-16', '16-17'],
    );
    assert.deepEqual([totalTime, peakSlots, taskManagers], [17, 3, 2]);
  });

  it('runs in waves on fewer slots, and the critical path goes through the wait', () => {
    const { regions, totalTime, criticalPath, slotsInUse } = simulate(planOn([1, 2], STAGES, BATCH));
    assert.deepEqual(regions[2], { region: 2, ready: 0, start: 10, end: 20 });
    assert.deepEqual([totalTime, criticalPath], [27, [1, 2, 4, 5]]);
    assert.deepEqual(
      slotsInUse.map(({ time, slots }) => `${time}:${slots}`),
      ['0:2', '10:1', '20:2', '26:1', '27:0'],
    );
  });

  it('ends a consumer no sooner than its pipelined producer, and adds fractions exactly', () => {
    const pipelined = 'source a (duration: 9s) |> rebalance (exchange: pipelined) |> map b |> rebalance |> map c';
    assert.deepEqual([...simulate(planOn([1, 1], pipelined, BATCH)).endOf], [9, 9, 10]);
    assert.equal(
      simulate(planOn([1, 1], 'source a (duration: 100ms) |> rebalance |> map b (duration: 200ms)', BATCH)).totalTime,
      0.3,
    );
  });

  it('accounts for a region that can never get its slots', () => {
    const plan = planOn(
      [1, 2],
      'source a |> rebalance |> map b |> rebalance (exchange: pipelined) |> map c (parallelism: 3)',
      BATCH,
    );
    const { stall, totalTime, regions } = simulate(plan);
    assert.deepEqual([totalTime, regions[1]], [null, { region: 1, ready: 1, start: null, end: null }]);
    assert.equal(
      explainStall(plan, stall!),
      'Region 1 (`b`#0 and `c`#0-2) never starts: it needs 3 slots at once, and the cluster has 2.',
    );
    assert.deepEqual(deploy(plan).missingSlots, [3]);
  });

  it('shows a batch job at one moment, or at its peak', () => {
    const plan = planOn([1, 2], STAGES, BATCH);
    const schedule = simulate(plan);
    assert.deepEqual(deploy(plan, schedule, 15).taskManagers, [{ slots: [2], subtasks: 1, networkBuffers: 512 }]);
    assert.deepEqual(deploy(plan, schedule).taskManagers, [
      { slots: [0, 1, 2, 3, 4, 5], subtasks: 2, networkBuffers: 1026 },
    ]);
  });
});

describe('events', () => {
  it('deploy a region only once all its slots are there, lower indices first', () => {
    const plan = planOn(
      [1, 2],
      'source a |> filter\nsource b |> rebalance (exchange: pipelined) |> map c (parallelism: 2)',
      BATCH,
    );
    assert.deepEqual(
      story(plan, simulate(plan, { events: true })).filter((line) => /[bc]#/.test(line)),
      [
        '0 b#0 and c#0-1: SCHEDULED, version 1',
        '0 Slot 1 on TaskManager 0 goes to b#0 and c#0',
        '1 Slot 2 on TaskManager 0 goes to c#1',
        '1 b#0 and c#0-1: DEPLOYING',
        '1 b#0 and c#0-1: INITIALIZING',
        '1 b#0 and c#0-1: RUNNING',
        '2 b#0 and c#0-1: FINISHED',
      ],
    );
  });

  it('have no INITIALIZING in 1.12', () => {
    const { events } = simulate(planOn([1, 1], 'source a |> map b', {}, '1.12'), { events: true });
    assert.deepEqual(
      events.flatMap((event) => (event.type === 'state' ? [event.state] : [])),
      ['SCHEDULED', 'DEPLOYING', 'RUNNING'],
    );
  });

  it('raise versions on a restart, and void the assignments of those that waited', () => {
    const plan = planOn([1, 1], 'source a (parallelism: 3) |> rebalance |> map b', BATCH);
    const lines = story(plan, failOver(plan, { subtask: 0 }, { events: true }).schedule);
    assert.deepEqual(
      lines.filter((line) => /^0.5 .*(#2|#0,2)/.test(line)),
      [
        '0.5 a#2: CANCELED',
        '0.5 a#0,2: CREATED, version 2',
        '0.5 The slots asked for a#2 are void: their version has changed',
        '0.5 a#2: SCHEDULED, version 3',
      ],
    );
  });

  it('stop at the limit, while the schedule is still whole', () => {
    const schedule = simulate(
      planOn([1, 8], 'source a (parallelism: 32000) |> rebalance |> map b (parallelism: 8000)', BATCH),
      { events: true },
    );
    assert.deepEqual(
      [schedule.events.length, schedule.eventsTruncated, schedule.totalTime],
      [LIMITS.events, true, 5000],
    );
  });
});

describe('a lost TaskManager', () => {
  const FORWARD = 'source a (kafka, parallelism: 4) |> map b (parallelism: 4, chaining: head)';

  it('restarts its regions on a spare one, or on a replacement if there is none', () => {
    for (const [taskManagers, replacement] of [
      [3, undefined],
      [2, 2],
    ]) {
      const failover = failOver(planOn([taskManagers, 2], FORWARD), { taskManager: 0 });
      assert.deepEqual([failover.restarts, failover.replacement], [[0, 1, 4, 5], replacement]);
      assert.deepEqual([...failover.schedule.taskManagerOf], [2, 2, 1, 1, 2, 2, 1, 1]);
    }
  });

  it('changes nothing if it was empty', () =>
    assert.deepEqual(failOver(planOn([3, 2], FORWARD), { taskManager: 2 }).restarts, []));

  it('takes the blocking results on it, which are computed again along with what read them', () => {
    const plan = planOn([3, 1], STAGES, BATCH);
    const idle = [0, 1, 2].find((index) => !simulate(plan).taskManagerOf.subarray(3, 5).includes(index))!;
    const { failed, recomputed, restarts, spread, schedule } = failOver(plan, { taskManager: idle, at: 12 });
    assert.deepEqual([failed, recomputed, restarts], [[], [idle], [idle, 3, 4]]);
    assert.deepEqual(
      spread.map(({ reason }) => reason),
      ['lostResult'],
    );
    assert.equal(schedule.totalTime, 12 + 10 + 6 + 1);
  });

  it('reaches back through results that Flink has already released', () => {
    const plan = planOn([3, 1], STAGES, BATCH);
    const taskManager = simulate(plan).taskManagerOf[subtaskOf(plan, 'b#0')]!;
    assert.deepEqual(failOver(plan, { taskManager, at: 16.5 }).restarts, [0, 1, 2, 3, 4, 5]);
  });
});
