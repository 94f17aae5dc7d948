/** Which operators have a subtask that no record ever reaches. */
import { subtasksOf, type Plan } from '../plan.ts';
import { idleReaders, type Readers } from '../sourceReaders.ts';
import { partitionOf, type StreamEdge, type StreamNode } from '../streamGraph.ts';

/** The subtasks that get records, where those are not all. */
interface SomeFed {
  indices: ReadonlySet<number>;
  /**
   * At most so many more, at indices that are not known. Each count is kept under the source or edge that caused it,
   * so that it is not counted twice where two branches of one stream meet again.
   */
  others: ReadonlyMap<StreamNode | StreamEdge, number>;
}

export type Fed = 'all' | 'unknown' | SomeFed;

const mostFed = ({ indices, others }: SomeFed) => [...others.values()].reduce((sum, more) => sum + more, indices.size);

const fedAt = (indices: number[]): SomeFed => ({ indices: new Set(indices), others: new Map() });

const fedAtMost = (cause: StreamNode | StreamEdge, count: number): SomeFed => ({
  indices: new Set(),
  others: new Map([[cause, count]]),
});

function ofSource(source: StreamNode, readers: Readers | undefined, parallelism: number): Fed {
  const idle = readers && idleReaders(readers, parallelism);
  if (!idle) return 'all';
  const counts = 'counts' in readers ? readers.counts : undefined;
  return counts ? fedAt([...counts.keys()].filter((reader) => counts[reader])) : fedAtMost(source, parallelism - idle);
}

/** How many different keys cross a `keyBy`. The exchange that Flink puts before a window join mixes several. */
function keysAcross({ job }: Plan, edge: StreamEdge): number | undefined {
  const partition = partitionOf(job, edge);
  const key = partition?.generated ? undefined : partition?.keys?.[0];
  return key?.cardinality ?? (key?.values.length || undefined);
}

function across(plan: Plan, edge: StreamEdge, fed: Fed): Fed {
  const [producers, consumers] = [subtasksOf(plan, edge.source), subtasksOf(plan, edge.target)];
  switch (edge.partitioner) {
    case 'FORWARD':
      // Flink rebalances once an override has made the two ends differ.
      return producers === consumers ? fed : 'all';
    case 'RESCALE': {
      if (typeof fed === 'string' || producers === consumers) return fed;
      const count = mostFed(fed);
      if (producers > consumers) return consumers === 1 ? 'all' : fedAtMost(edge, count);
      const starved = (producers - count) * Math.floor(consumers / producers);
      return fedAtMost(edge, Math.min(count * Math.ceil(consumers / producers), consumers - starved));
    }
    case 'GLOBAL':
      return fedAt([0]);
    case 'HASH': {
      const keys = keysAcross(plan, edge);
      return keys !== undefined && keys < consumers ? fedAtMost(edge, keys) : 'all';
    }
    default:
      return 'all';
  }
}

function together(inputs: Fed[], parallelism: number): Fed {
  if (inputs.includes('all')) return 'all';
  const some = [...new Set(inputs)].filter((fed) => typeof fed !== 'string');
  const fed = {
    indices: new Set(some.flatMap(({ indices }) => [...indices])),
    others: new Map(some.flatMap(({ others }) => [...others])),
  };
  if (fed.indices.size >= parallelism) return 'all';
  return inputs.includes('unknown') || mostFed(fed) >= parallelism ? 'unknown' : fed;
}

/** Which subtasks of each operator get records. A source that `readers` lacks has something to read in all of them. */
export function findFed(plan: Plan, readers?: ReadonlyMap<StreamNode, Readers>): Map<StreamNode, Fed> {
  const fed = new Map<StreamNode, Fed>();
  const ending = new Set<StreamNode>();
  // An input that ends feeds its subtasks for a while only.
  const through = (edge: StreamEdge): Fed => {
    const before = fed.get(edge.source);
    return before && !ending.has(edge.source) ? across(plan, edge, before) : 'unknown';
  };
  const fedIn = (node: StreamNode): Fed => {
    const [first, ...others] = node.inEdges;
    if (node.operator.mayReroute) return 'unknown';
    if (!first) return ofSource(node, readers?.get(node), subtasksOf(plan, node));
    if (!others.length && first.partitioner === 'FORWARD') return through(first);
    return together(node.inEdges.map(through), subtasksOf(plan, node));
  };
  for (const node of plan.streamGraph.nodes) {
    const { inEdges, operator } = node;
    if (inEdges.length ? inEdges.every(({ source }) => ending.has(source)) : operator.ends) ending.add(node);
    fed.set(node, fedIn(node));
  }
  return fed;
}
