/** Where a parallelism or a max parallelism comes from, in words. */
import type { JobVertex } from '../flink/jobGraph.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import type { Job } from '../job/job.ts';
import { nameOf } from './names.ts';

export const ADAPTIVE_NOTE =
  'The adaptive batch scheduler decides parallelism as the job runs, so these figures are upper bounds and the ids provisional.';

const SEEN = 'as seen in the real job';

/** Where the parallelism at which the operator runs comes from. */
export function explainParallelism({ words, origins, isAsReported }: Job, node: StreamNode, vertex: JobVertex): string {
  if (vertex.parallelismSetBy === 'override') return 'from `pipeline.jobvertex-parallelism-overrides`';
  if (vertex.parallelismSetBy === 'observed') return SEEN;
  if (vertex.parallelismSetBy === 'adaptiveBound') return 'at most; decided as the job runs';
  return {
    // A plan shows each operator's parallelism, but not whether its author set it.
    own: isAsReported && origins.parallelism === 'observed' ? SEEN : `set on the ${words.step}`,
    input: 'that of its input',
    nonParallel: 'it cannot run in parallel',
    config: 'from `parallelism.default`',
    unset: "Flink's default, as `parallelism.default` is not set",
  }[node.parallelismOrigin];
}

export function explainMaxParallelism({ maxParallelismOrigin, head }: JobVertex): string {
  return {
    own:
      head.operator.nonParallel && head.operator.role !== 'source'
        ? `fixed by ${nameOf(head.operator)}`
        : `set on ${nameOf(head.operator)}`,
    config: 'from `pipeline.max-parallelism`',
    observed: SEEN,
    derived: 'derived from the parallelism',
  }[maxParallelismOrigin];
}
