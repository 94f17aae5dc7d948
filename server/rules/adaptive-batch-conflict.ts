import { stepOf } from '../sources/sluice/compile/program.ts';
import { runsAdaptiveBatch } from '../flink/cluster.ts';
import { grouped, nameOf } from '../text/wording.ts';
import { clusterSpan, setKeys } from '../fixes/settingsInText.ts';
import { forwardNeighbours, setParallelism } from '../fixes/parallelismInText.ts';
import { spanOf, type TextRule } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

export const adaptiveBatchConflict: TextRule = {
  code: 'adaptive-batch-conflict',
  severity: 'warning',
  summary: 'The adaptive batch scheduler will fail a job that Flink accepts for submission.',
  explanation: `The adaptive batch scheduler is the default for batch jobs, and also takes the place of \`Adaptive\` for them. It runs no streaming job, no pipelined exchange and
no task above its max parallelism, but says so only once the job is on the cluster. For the first two, set
\`jobmanager.scheduler: Default\`.`,
  example: `config { execution.runtime-mode: BATCH }

source orders (sequence)
  |> rebalance (exchange: pipelined)
  |> sink out (discard)`,

  *checkText(context) {
    const { program, plan } = context;
    const { streamGraph, jobGraph, job } = plan;
    // Reactive mode chooses the scheduler, whatever `jobmanager.scheduler` says.
    const isReactive = 'scheduler-mode' in job.config;
    const fixes = () =>
      isReactive ? [] : setKeys(context, 'Use the default scheduler', { 'jobmanager.scheduler': 'Default' });
    if (streamGraph.mode === 'streaming' && job.config['jobmanager.scheduler'] === 'AdaptiveBatch' && !isReactive)
      yield {
        message:
          'The cluster will fail this job: it is a streaming job, and the adaptive batch scheduler runs only batch jobs.',
        span: clusterSpan(context, 'jobmanager.scheduler'),
        fixes,
      };
    if (!runsAdaptiveBatch(plan)) return;

    const pipelined = jobGraph.edges.find(({ result }) => result.type === 'pipelined')?.streamEdge;
    const standsIn =
      isReactive || !streamGraph.adaptive ? ' Flink runs a batch job on it in place of the adaptive scheduler.' : '';
    if (pipelined)
      yield {
        message: `The cluster will fail this job: the exchange before ${nameOf(pipelined.target.operator)} is pipelined, which the adaptive batch scheduler does not support.${standsIn} Make the exchange blocking, or ${isReactive ? 'remove `scheduler-mode` and ' : ''}set \`jobmanager.scheduler: Default\`.`,
        span:
          pipelined.exchange && pipelined.partition !== undefined
            ? stepOf(program, pipelined.partition).node.kind
            : clusterSpan(context, 'execution.batch-shuffle-mode'),
        fixes,
      };

    if (rejectionsOf(context, 'aboveMaxParallelism').length) return;
    for (const { head, parallelism, maxParallelism, parallelismSetBy } of jobGraph.vertices)
      if (head.maxParallelism !== undefined && parallelism > maxParallelism && !parallelismSetBy)
        yield {
          message: `The cluster will fail this job: ${nameOf(head.operator)} has parallelism ${grouped(parallelism)}, above its max parallelism of ${grouped(maxParallelism)}.`,
          span: spanOf(program, head, 'parallelism'),
          fixes: () => setParallelism(context, forwardNeighbours(head), maxParallelism),
        };
  },
};
