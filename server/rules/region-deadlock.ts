import { runsAdaptiveBatch } from '../flink/cluster.ts';
import { findWaitCycle } from '../flink/regions.ts';
import { nameOf, sentence } from '../text/wording.ts';
import { spanOf, type TextRule } from '../sources/sluice/textRule.ts';

export const regionDeadlock: TextRule = {
  code: 'region-deadlock',
  severity: 'warning',
  summary: 'Regions of a batch job wait for each other, so the job hangs.',
  explanation: `A region starts when all its blocking inputs are finished. If one of them is computed from the region's own
output, it never starts. Flink accepts such a job, which then stays RUNNING with its subtasks in CREATED. Make the
pipelined exchange that closes the circle blocking, or all exchanges on the circle pipelined.`,
  example: `config {
  execution.runtime-mode: BATCH
  jobmanager.scheduler: Default
}

source orders (sequence)
orders |> keyBy(customer) |> reduce totals

connect(orders |> rebalance (exchange: pipelined), totals |> broadcast)
  |> process share
  |> sink out (discard)`,

  *checkText({ program, plan }) {
    const { jobGraph, executionGraph, regions } = plan;
    const edge = runsAdaptiveBatch(plan) ? undefined : findWaitCycle(jobGraph, executionGraph, regions);
    if (!edge) return;
    const { source, target } = edge.streamEdge;
    const [from, to] = [nameOf(source.operator), nameOf(target.operator)];
    yield {
      message: `${sentence(to)} waits for the blocking result of ${from}, which in turn waits for subtasks that pipelined exchanges tie to ${to}. Neither can start, so the job hangs. Make those exchanges blocking.`,
      span: spanOf(program, target),
      related: [{ span: spanOf(program, source), message: `${from} cannot finish first` }],
    };
  },
};
