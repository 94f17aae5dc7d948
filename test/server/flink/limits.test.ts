import assert from 'node:assert/strict';
import { LimitExceeded } from '../../../server/flink/limits.ts';
import { planJob } from '../../../server/flink/plan.ts';
import { simulate } from '../../../server/flink/scheduler/schedule.ts';
import { planOf } from '../../support/check.ts';
import { BATCH, planOn } from './support.ts';

describe('the size of a job', () => {
  const widened = (text: string, parallelism: number) => () =>
    planJob({ ...planOf(text).job, config: { 'parallelism.default': parallelism } });
  const refusal = (message: RegExp) => (error: unknown) =>
    error instanceof LimitExceeded && message.test(error.message);

  it('is refused past the limit of subtasks, before anything that large is allocated', () =>
    assert.throws(widened('source a |> keyBy |> map', 2 ** 31 - 1), refusal(/2,000,000 subtasks/)));

  it('or of the ends of edges, which few subtasks can reach', () =>
    assert.throws(
      widened(`source a\nunion(${'a, '.repeat(1000)}) |> map`, 30_000),
      refusal(/20,000,000 subtasks at the ends/),
    ));

  it('does not depend on the wires of an all-to-all edge: here a billion', () => {
    const plan = planOn([1, 16_000], 'source a |> keyBy |> map', { ...BATCH, 'parallelism.default': '32000' });
    assert.equal(simulate(plan).totalTime, 4);
  });

  it('or on the stack: 10,000 stages in a row', () =>
    assert.equal(
      simulate(planOn([1, 1], `source a${' |> shuffle |> map'.repeat(9999)}`, BATCH)).criticalPath.length,
      10_000,
    ));
});
