/** The values that a task takes from its first operator alone, where another of its operators sets them. */
import type { Operator } from '../../job/job.ts';
import { isKnown, type Origins } from '../../job/origins.ts';
import type { JobVertex } from '../jobGraph.ts';
import type { Plan } from '../plan.ts';
import type { StreamNode } from '../streamGraph.ts';

export interface IgnoredInChain {
  node: StreamNode;
  task: JobVertex;
  value: 'maxParallelism' | 'coLocationGroup';
}

/** The max parallelism that the job's author is known to have set on the operator. */
function ownMaxParallelism({ maxParallelism, nonParallel }: Operator, origins: Origins): number | undefined {
  // `forceNonParallel()` sets it to 1 too, and `chained-only-at-1` is the finding for that.
  const mayBeForced = maxParallelism === 1 && (nonParallel || !isKnown(origins.nonParallel));
  return origins.maxParallelism === 'job' && !mayBeForced ? maxParallelism : undefined;
}

/** The co-location group that the job's author is known to have set on the operator. */
function ownCoLocationGroup({ coLocationGroup, name }: Operator, origins: Origins): string | undefined {
  // Kafka's sink gives its own operators a group, which a real job shows although no one wrote it.
  const mayBeConnectors = !isKnown(origins.code) && name.endsWith(': Writer');
  return origins.coLocationGroups === 'job' && !mayBeConnectors ? coLocationGroup : undefined;
}

export function* ignoredInsideChains({ job, jobGraph }: Plan): Generator<IgnoredInChain> {
  for (const task of jobGraph.vertices)
    for (const node of task.operators) {
      const { operator } = node;
      // A Committer only repeats what is set on its Writer.
      if (node === task.head || operator.role === 'committer') continue;
      const [most, group] = [ownMaxParallelism(operator, job.origins), ownCoLocationGroup(operator, job.origins)];
      if (most !== undefined && most !== task.maxParallelism) yield { node, task, value: 'maxParallelism' };
      if (group !== undefined && group !== task.head.operator.coLocationGroup)
        yield { node, task, value: 'coLocationGroup' };
    }
}
