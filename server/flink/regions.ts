/** Models `DefaultExecutionTopology` and `SchedulingPipelinedRegionComputeUtil`: subtasks that must run at the same time. */
import { DisjointSets } from './disjointSets.ts';
import { producersOf, type ExecutionGraph } from './executionGraph.ts';
import type { JobEdge, JobGraph, JobVertex } from './jobGraph.ts';
import { VERSIONS } from '../job/versions.ts';

export interface PipelinedRegions {
  count: number;
  /** By subtask; numbered from 0 by first appearance. */
  regionOf: Int32Array;
}

type Link = (from: number, to: number) => void;

function forEachWire({ firstSubtask }: ExecutionGraph, edge: JobEdge, link: Link): void {
  const firstProducer = firstSubtask[edge.source.index]!;
  const firstConsumer = firstSubtask[edge.target.index]!;
  for (let consumer = 0; consumer < edge.target.parallelism; consumer++) {
    const { start, end } = producersOf(edge, consumer);
    for (let producer = start; producer < end; producer++) link(firstProducer + producer, firstConsumer + consumer);
  }
}

/** Like `forEachWire`, but an all-to-all edge passes through a negative number of its own, so that it stays linear. */
function forEachLink(graph: ExecutionGraph, edges: JobEdge[], link: Link): void {
  edges.forEach((edge, index) => {
    if (edge.pointwise) return forEachWire(graph, edge, link);
    const first = (vertex: JobVertex) => graph.firstSubtask[vertex.index]!;
    for (let at = 0; at < edge.source.parallelism; at++) link(first(edge.source) + at, ~index);
    for (let at = 0; at < edge.target.parallelism; at++) link(~index, first(edge.target) + at);
  });
}

/** Joins the sets that wait for each other along the links (Kosaraju). Negative numbers only pass a wait on. */
function mergeCycles(sets: DisjointSets, forEach: (link: Link) => void): void {
  const consumers = new Map<number, number[]>();
  const producers = new Map<number, number[]>();
  const add = (links: typeof consumers, from: number, to: number) => links.get(from)?.push(to) ?? links.set(from, [to]);
  forEach((producer, consumer) => {
    const from = producer < 0 ? producer : sets.find(producer);
    const to = consumer < 0 ? consumer : sets.find(consumer);
    if (from === to) return;
    add(consumers, from, to);
    add(producers, to, from);
  });

  const finished: number[] = [];
  const unassigned = new Set<number>();
  for (const root of consumers.keys()) {
    const path = unassigned.has(root) ? [] : [root];
    unassigned.add(root);
    while (path.length) {
      const next = consumers.get(path.at(-1)!)?.pop();
      if (next === undefined) finished.push(path.pop()!);
      else if (!unassigned.has(next)) unassigned.add(path[path.push(next) - 1]!);
    }
  }
  for (const root of finished.reverse()) {
    const members = unassigned.delete(root) ? [root] : [];
    let anchor = -1;
    for (const member of members) {
      if (anchor < 0) anchor = member;
      else if (member >= 0) sets.join(anchor, member);
      for (const producer of producers.get(member) ?? []) if (unassigned.delete(producer)) members.push(producer);
    }
  }
}

/** The edges that are not pipelined and lie on a cycle of logical regions: the only ones that can lie on one of regions. */
function edgesOnCycles({ vertices, edges }: JobGraph): JobEdge[] {
  const stored = edges.filter((edge) => edge.result.type !== 'pipelined');
  if (stored.length === edges.length) return [];
  const sets = new DisjointSets(vertices.length);
  mergeCycles(sets, (link) => stored.forEach(({ source, target }) => link(source.logicalRegion, target.logicalRegion)));
  return stored.filter(({ source, target }) => sets.find(source.logicalRegion) === sets.find(target.logicalRegion));
}

export function computeRegions(jobGraph: JobGraph, graph: ExecutionGraph): PipelinedRegions {
  const { logicalRegions } = VERSIONS[jobGraph.version];
  const sets = new DisjointSets(graph.subtasks);
  const internal = jobGraph.edges.filter((edge) => edge.source.logicalRegion === edge.target.logicalRegion);

  // An all-to-all edge inside a logical region, even a blocking one, makes all of it one region.
  const whole = new Map<number, number>();
  for (const { source, pointwise, result } of internal)
    if (!pointwise && (logicalRegions || result.type === 'pipelined')) whole.set(source.logicalRegion, Infinity);
  for (const { index, logicalRegion, parallelism } of jobGraph.vertices) {
    if (!whole.has(logicalRegion)) continue;
    const first = graph.firstSubtask[index]!;
    whole.set(logicalRegion, Math.min(first, whole.get(logicalRegion)!));
    sets.adopt(whole.get(logicalRegion)!, first, first + parallelism);
  }

  const pointwise = internal.filter((edge) => !whole.has(edge.source.logicalRegion));
  for (const edge of pointwise)
    if (edge.result.type === 'pipelined') forEachWire(graph, edge, (a, b) => sets.join(a, b));
  const stored = logicalRegions
    ? pointwise.filter((edge) => edge.result.type !== 'pipelined')
    : edgesOnCycles(jobGraph);
  mergeCycles(sets, (link) => forEachLink(graph, stored, link));
  const { setOf, count } = sets.number();
  return { regionOf: setOf, count };
}

/** An edge on a cycle of regions that wait for each other. Flink merges no such cycle across logical regions. */
export function findWaitCycle(
  jobGraph: JobGraph,
  graph: ExecutionGraph,
  regions: PipelinedRegions,
): JobEdge | undefined {
  const edges = edgesOnCycles(jobGraph).filter(({ result }) => result.type === 'blocking');
  if (!edges.length || !VERSIONS[jobGraph.version].logicalRegions) return undefined;
  const sets = new DisjointSets(regions.count);
  const regionOf = (subtask: number) => (subtask < 0 ? subtask : regions.regionOf[subtask]!);
  mergeCycles(sets, (link) => forEachLink(graph, edges, (from, to) => link(regionOf(from), regionOf(to))));
  return edges.findLast((edge) => {
    if (edge.source.logicalRegion === edge.target.logicalRegion) return false;
    let isOnCycle = false;
    const cycleOf = (subtask: number) => sets.find(regionOf(subtask));
    const producers = new Set<number>();
    forEachLink(graph, [edge], (from, to) => {
      if (to < 0) producers.add(cycleOf(from));
      else isOnCycle ||= from < 0 ? producers.has(cycleOf(to)) : cycleOf(from) === cycleOf(to);
    });
    return isOnCycle;
  });
}
