/**
 * Models what changes a task's parallelism after the job graph is built (`Dispatcher`'s overrides, the bounds of
 * `AdaptiveBatchScheduler`) and `SchedulerBase.computeVertexParallelismStore`.
 */
import { setting } from '../job/configOptions.ts';
import { DisjointSets } from './disjointSets.ts';
import type { Job } from '../job/job.ts';
import type { JobEdge, JobVertex } from './jobGraph.ts';
import type { StreamGraph } from './streamGraph.ts';

/** `KeyGroupRangeAssignment.computeDefaultMaxParallelism`. */
export function defaultMaxParallelism(parallelism: number): number {
  const wanted = parallelism + Math.floor(parallelism / 2);
  return Math.min(32768, Math.max(128, 2 ** Math.ceil(Math.log2(wanted))));
}

/** Tasks that `FORWARD` edges link must run at one parallelism. Gives each task's group. */
export function forwardGroups(vertices: JobVertex[], edges: JobEdge[]): Int32Array {
  const groups = new DisjointSets(vertices.length);
  for (const edge of edges) if (edge.partitioner === 'FORWARD') groups.join(edge.source.index, edge.target.index);
  return groups.number().setOf;
}

function boundUndecided(job: Job, vertices: JobVertex[], edges: JobEdge[]): void {
  const groupOf = forwardGroups(vertices, edges);
  const isDecided = (vertex: JobVertex) =>
    vertex.parallelismSetBy || vertex.operators.some((node) => ['own', 'nonParallel'].includes(node.parallelismOrigin));
  const decided = new Set(vertices.filter(isDecided).map((vertex) => groupOf[vertex.index]));
  const most =
    job.config['execution.batch.adaptive.auto-parallelism.max-parallelism'] ??
    setting(job.config, 'parallelism.default');
  const mostForSources = job.config['execution.batch.adaptive.auto-parallelism.default-source-parallelism'] ?? most;

  // The first task of a group to start decides for the others.
  const bounds = new Map<number, number>();
  const undecided = vertices.filter((vertex) => !decided.has(groupOf[vertex.index]));
  for (const { index, inputs, head } of undecided) {
    const bound = bounds.get(groupOf[index]!) ?? (inputs.length ? (head.maxParallelism ?? most) : mostForSources);
    bounds.set(groupOf[index]!, Math.min(bound, head.maxParallelism ?? most));
  }
  for (const vertex of undecided) {
    vertex.parallelism = bounds.get(groupOf[vertex.index]!)!;
    vertex.parallelismSetBy = 'adaptiveBound';
    vertex.maxParallelism = most;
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
