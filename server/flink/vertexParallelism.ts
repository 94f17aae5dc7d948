/**
 * Models what changes a task's parallelism after the job graph is built (`Dispatcher`'s overrides, the bounds of
 * `AdaptiveBatchScheduler`) and `SchedulerBase.computeVertexParallelismStore`.
 */
import { setting } from '../job/configOptions.ts';
import type { Job } from '../job/job.ts';
import type { JobEdge, JobVertex } from './jobGraph.ts';
import { linkedSets } from './linkedSets.ts';
import type { StreamGraph } from './streamGraph.ts';

/** `KeyGroupRangeAssignment.computeDefaultMaxParallelism`. */
export function defaultMaxParallelism(parallelism: number): number {
  const wanted = parallelism + Math.floor(parallelism / 2);
  return Math.min(32768, Math.max(128, 2 ** Math.ceil(Math.log2(wanted))));
}

/** The groups of tasks that `FORWARD` edges link. Each must run at one parallelism. */
export function forwardGroups(vertices: JobVertex[], edges: JobEdge[]): JobVertex[][] {
  const forward = edges.filter(({ partitioner }) => partitioner === 'FORWARD');
  return linkedSets(
    vertices,
    forward.map(({ source, target }) => [source, target]),
  );
}

const isDecided = ({ parallelismSetBy, operators }: JobVertex) =>
  parallelismSetBy !== undefined || operators.some((node) => ['own', 'nonParallel'].includes(node.parallelismOrigin));

/** Gives each task whose parallelism the adaptive batch scheduler decides the most that it could decide. */
function boundUndecided(job: Job, vertices: JobVertex[], edges: JobEdge[]): void {
  const most =
    job.config['execution.batch.adaptive.auto-parallelism.max-parallelism'] ??
    setting(job.config, 'parallelism.default');
  const mostForSources = job.config['execution.batch.adaptive.auto-parallelism.default-source-parallelism'] ?? most;
  for (const group of forwardGroups(vertices, edges)) {
    if (group.some(isDecided)) continue;
    // The first task of a group to start decides for the others.
    const start = group[0]?.inputs.length ? Infinity : mostForSources;
    const bound = group.reduce((least, { head }) => Math.min(least, head.maxParallelism ?? most), start);
    for (const vertex of group) {
      vertex.parallelism = bound;
      vertex.parallelismSetBy = 'adaptiveBound';
      vertex.maxParallelism = most;
    }
  }
}

export function settleParallelism(job: Job, graph: StreamGraph, vertices: JobVertex[], edges: JobEdge[]): void {
  const overrides = job.config['pipeline.jobvertex-parallelism-overrides'];
  for (const vertex of vertices) {
    vertex.parallelism = overrides?.[vertex.id] ?? vertex.parallelism;
    if (overrides?.[vertex.id] !== undefined) vertex.parallelismSetBy = 'override';
    vertex.maxParallelism = defaultMaxParallelism(vertex.parallelism);
  }
  if (graph.adaptive && setting(job.config, 'execution.batch.adaptive.auto-parallelism.enabled'))
    boundUndecided(job, vertices, edges);

  for (const vertex of vertices) {
    const { maxParallelism, operator } = vertex.head;
    if (operator.maxParallelism !== undefined) vertex.maxParallelismOrigin = 'own';
    else if (operator.observedMaxParallelism !== undefined) vertex.maxParallelismOrigin = 'observed';
    else if (maxParallelism !== undefined) vertex.maxParallelismOrigin = 'config';
    vertex.maxParallelism =
      operator.maxParallelism ?? operator.observedMaxParallelism ?? maxParallelism ?? vertex.maxParallelism;
  }
}
