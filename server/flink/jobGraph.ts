/** Models `StreamingJobGraphGenerator` and `JobGraph`: chains become tasks, in Flink's order. Managed memory is left out. */
import { decideChaining, isChained, isFromChainedSource, type Chaining } from './chaining.ts';
import { setting } from '../job/configOptions.ts';
import { DisjointSets } from './disjointSets.ts';
import type { Job, Partitioner } from '../job/job.ts';
import type { ResultType } from '../job/observed.ts';
import { generateOperatorIds } from './operatorIds.ts';
import { isPointwise, type StreamEdge, type StreamGraph, type StreamNode } from './streamGraph.ts';
import { VERSIONS, type FlinkVersion } from '../job/versions.ts';
import { settleParallelism } from './vertexParallelism.ts';

export type { ResultType };

export interface JobVertex {
  /** Its place in `JobGraph.vertices`. */
  index: number;
  id: string;
  name: string;
  head: StreamNode;
  /** As in the name: the head, its chained sources, then depth first along the chain. */
  operators: StreamNode[];
  /** The sources that run inside the task as inputs of its head, in the order of those inputs. */
  chainedSources: StreamNode[];
  parallelism: number;
  /** Unset: the parallelism is that of its operators. */
  parallelismSetBy?: 'override' | 'adaptiveBound' | 'observed';
  maxParallelism: number;
  maxParallelismOrigin: 'own' | 'config' | 'observed' | 'derived';
  slotSharingGroup: SlotSharingGroup;
  /** Shared by tasks that pipelined edges connect; numbered from 0 in task order. */
  logicalRegion: number;
  inputs: JobEdge[];
  results: IntermediateDataSet[];
}

export interface IntermediateDataSet {
  producer: JobVertex;
  type: ResultType;
  /** More than one only where consumers share a stored result. */
  consumers: JobEdge[];
}

export interface JobEdge {
  streamEdge: StreamEdge;
  source: JobVertex;
  target: JobVertex;
  result: IntermediateDataSet;
  partitioner: Partitioner;
  pointwise: boolean;
  /** It is pointwise and uneven, in a version that wires those with 32-bit floats. */
  floatWiring: boolean;
}

export interface SlotSharingGroup {
  /** Its place in `JobGraph.slotSharingGroups`. */
  index: number;
  /** In batch there is one `default` per logical region. */
  name: string;
  vertices: JobVertex[];
}

export interface JobGraph {
  version: FlinkVersion;
  /** In Flink's topological order. */
  vertices: JobVertex[];
  /** In the order of their targets' inputs. */
  edges: JobEdge[];
  slotSharingGroups: SlotSharingGroup[];
  chaining: Chaining;
  /** By stream node. */
  vertexOf: JobVertex[];
  /** By stream node: the imported `id`, else the generated one. */
  operatorIds: string[];
}

/** What Flink was seen to do, where the model would do otherwise. */
export interface Overruling {
  chaining: Chaining;
  /** By head. */
  ids: Map<StreamNode, string>;
  exchanges: Map<StreamEdge, { partitioner: Partitioner; result: ResultType }>;
  slotSharingGroupOf(vertex: JobVertex): number | undefined;
  /** Corrects its parallelism and max parallelism. */
  settle(vertex: JobVertex): void;
}

const UNGROUPED: SlotSharingGroup = { index: -1, name: '', vertices: [] };

/** `names` is by node, and gets the name of the chain from each of the task's operators on. */
function chainName({ head, operators, chainedSources }: JobVertex, chaining: Chaining, names: string[]): string {
  const sources = chainedSources.length ? ` [${chainedSources.map(({ operator }) => operator.name).join(', ')}]` : '';
  let name = '';
  for (const node of operators.toReversed()) {
    const branches = node.outEdges.flatMap((edge) => (isChained(chaining, edge) ? [names[edge.target.index]] : []));
    const tail = branches.length > 1 ? ` -> (${branches.join(', ')})` : branches.length ? ` -> ${branches[0]}` : '';
    name = names[node.index] = node.operator.name + (node === head ? sources : '') + tail;
  }
  return name;
}

interface Chain {
  vertex: JobVertex;
  /** The edges that leave it. */
  outputs: StreamEdge[];
}

/** Flink's recursive `createChain`, with a stack of its own. Gives each task's outputs, in the order the tasks finish. */
function createChains(graph: StreamGraph, chaining: Chaining, ids: string[], vertexOf: JobVertex[]) {
  const finished: Chain[] = [];
  const stack: { node: StreamNode; chain: Chain; edges: StreamEdge[] }[] = [];
  const enter = (node: StreamNode, chain: Chain) => {
    vertexOf[node.index] = chain.vertex;
    chain.vertex.operators.push(node);
    // Reversed, as they are popped: chained edges come first.
    const edges = node.outEdges.toReversed();
    if (edges.length > 1) edges.sort((a, b) => Number(isChained(chaining, a)) - Number(isChained(chaining, b)));
    stack.push({ node, chain, edges });
  };
  const start = (head: StreamNode) => {
    const vertex: JobVertex = {
      index: -1,
      id: ids[head.index]!,
      name: '',
      head,
      operators: [],
      chainedSources: head.inEdges.filter((edge) => isFromChainedSource(chaining, edge)).map(({ source }) => source),
      parallelism: head.parallelism,
      maxParallelism: 0,
      maxParallelismOrigin: 'derived',
      slotSharingGroup: UNGROUPED,
      logicalRegion: 0,
      inputs: [],
      results: [],
    };
    enter(head, { vertex, outputs: [] });
    for (const source of vertex.chainedSources) {
      vertexOf[source.index] = vertex;
      vertex.operators.push(source);
    }
  };

  for (const first of graph.nodes) {
    const readsSource = !first.inEdges.length || first.inEdges.some((edge) => isFromChainedSource(chaining, edge));
    if (readsSource && chaining.headOf[first.index] === first && !vertexOf[first.index]) start(first);
    while (stack.length) {
      const { node, chain, edges } = stack.at(-1)!;
      const edge = edges.pop();
      if (!edge) {
        stack.pop();
        if (node === chain.vertex.head) finished.push(chain);
      } else if (isChained(chaining, edge)) {
        enter(edge.target, chain);
      } else {
        chain.outputs.push(edge);
        if (!vertexOf[edge.target.index]) start(edge.target);
      }
    }
  }
  return finished;
}

function resultType(job: Job, graph: StreamGraph, edge: StreamEdge): ResultType {
  if (graph.mode === 'streaming') return 'pipelined';
  if (VERSIONS[job.version].pipelinesForwardEdges && edge.partitioner === 'FORWARD')
    return edge.exchange ?? 'pipelined';
  const mode = setting(job.config, 'execution.batch-shuffle-mode');
  return (
    edge.exchange ??
    (mode === 'ALL_EXCHANGES_PIPELINED' ? 'pipelined' : mode === 'ALL_EXCHANGES_BLOCKING' ? 'blocking' : 'hybrid')
  );
}

/** Outputs with equal keys share one stored result. Unset: this one cannot be read twice. */
function sharingKey(job: Job, edge: StreamEdge, type: ResultType): string | undefined {
  if (type === 'pipelined' || !VERSIONS[job.version].sharesResults) return undefined;
  const { source, target, partitioner, sideOutput } = edge;
  // A key selector or custom partitioner equals only itself.
  const selector = partitioner === 'HASH' || partitioner === 'CUSTOM' ? edge.partition : -1;
  return JSON.stringify([
    source.index,
    type,
    sideOutput,
    partitioner,
    selector,
    target.parallelism,
    target.maxParallelism,
  ]);
}

function connectOutputs(
  job: Job,
  graph: StreamGraph,
  { vertex: source, outputs }: Chain,
  vertexOf: JobVertex[],
  seen?: Overruling,
) {
  const shared = new Map<string | undefined, IntermediateDataSet>();
  for (const streamEdge of outputs) {
    const real = seen?.exchanges.get(streamEdge);
    const type = real?.result ?? resultType(job, graph, streamEdge);
    const key = sharingKey(job, streamEdge, type);
    const result = shared.get(key) ?? { producer: source, type, consumers: [] };
    if (!result.consumers.length) source.results.push(result);
    if (key !== undefined) shared.set(key, result);
    const mayRescale = graph.adaptive && streamEdge.partitioner === 'FORWARD' && streamEdge.partition === undefined;
    const partitioner = real?.partitioner ?? (mayRescale ? 'RESCALE' : streamEdge.partitioner);
    const target = vertexOf[streamEdge.target.index]!;
    const pointwise = isPointwise(partitioner);
    const isUneven = source.parallelism % target.parallelism > 0 && target.parallelism % source.parallelism > 0;
    const floatWiring = pointwise && isUneven && VERSIONS[job.version].floatWiring;
    const edge: JobEdge = { streamEdge, source, target, result, partitioner, pointwise, floatWiring };
    result.consumers.push(edge);
    target.inputs.push(edge);
  }
}

/** `JobGraph.getVerticesSortedTopologicallyFromSources`. */
function sortTopologically(sources: JobVertex[]): JobVertex[] {
  const sorted: JobVertex[] = [];
  const listedInputs = new Map<JobVertex, number>();
  /** Gives its consumers. */
  const list = (vertex: JobVertex) => {
    vertex.index = sorted.push(vertex) - 1;
    const consumers: JobVertex[] = [];
    for (const result of vertex.results) for (const { target } of result.consumers) consumers.push(target);
    for (const consumer of consumers) listedInputs.set(consumer, (listedInputs.get(consumer) ?? 0) + 1);
    return consumers;
  };
  const toScan = sources.flatMap(list).reverse();
  for (let vertex = toScan.pop(); vertex; vertex = toScan.pop())
    if (vertex.index < 0 && listedInputs.get(vertex) === vertex.inputs.length)
      for (const consumer of list(vertex).reverse()) toScan.push(consumer);
  return sorted;
}

function assignSlotSharingGroups(
  splitsDefault: boolean,
  vertices: JobVertex[],
  edges: JobEdge[],
  seen?: Overruling,
): SlotSharingGroup[] {
  const regions = new DisjointSets(vertices.length);
  for (const edge of edges) if (edge.result.type === 'pipelined') regions.join(edge.source.index, edge.target.index);
  const { setOf } = regions.number();
  const groups = new Map<string | number, SlotSharingGroup>();
  for (const vertex of vertices) {
    const name = vertex.head.slotSharingGroup;
    vertex.logicalRegion = setOf[vertex.index]!;
    const key = seen?.slotSharingGroupOf(vertex) ?? (splitsDefault && name === 'default' ? vertex.logicalRegion : name);
    vertex.slotSharingGroup = groups.get(key) ?? { index: groups.size, name, vertices: [] };
    groups.set(key, vertex.slotSharingGroup);
    vertex.slotSharingGroup.vertices.push(vertex);
  }
  return [...groups.values()];
}

export function buildJobGraph(job: Job, graph: StreamGraph, seen?: Overruling): JobGraph {
  const chaining = seen?.chaining ?? decideChaining(job, graph);
  const operatorIds = generateOperatorIds(graph, chaining);
  for (const node of graph.nodes) {
    const id = seen?.ids.get(node) ?? node.operator.id;
    if (id !== undefined) operatorIds[node.index] = id;
  }
  const vertexOf = new Array<JobVertex>(graph.nodes.length);
  const chains = createChains(graph, chaining, operatorIds, vertexOf);
  for (const chain of chains) connectOutputs(job, graph, chain, vertexOf, seen);

  const vertices = sortTopologically(chains.flatMap(({ vertex }) => (vertex.inputs.length ? [] : [vertex])));
  const edges = vertices.flatMap((vertex) => vertex.inputs);
  const numbered = setting(job.config, 'pipeline.vertex-name-include-index-prefix');
  const names = new Array<string>(graph.nodes.length);
  for (const vertex of vertices)
    vertex.name = (numbered ? `[vertex-${vertex.index}]` : '') + chainName(vertex, chaining, names);
  settleParallelism(job, graph, vertices, edges);
  if (seen) for (const vertex of vertices) seen.settle(vertex);
  const splitsDefault = graph.mode === 'batch' && VERSIONS[job.version].splitsDefaultGroup;
  const slotSharingGroups = assignSlotSharingGroups(splitsDefault, vertices, edges, seen);
  return { version: job.version, vertices, edges, slotSharingGroups, chaining, vertexOf, operatorIds };
}
