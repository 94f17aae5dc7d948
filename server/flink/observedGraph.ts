/** Holds the model's job graph against the one that Flink made. Where they differ, Flink's counts. */
import type { Job } from '../job/job.ts';
import { mapOperators, membersOf, observationOf, type ObservedInput, type ObservedTask } from '../job/observed.ts';
import { isKnown } from '../job/origins.ts';
import { isChained, type ChainBreak, type Chaining } from './chaining.ts';
import type { JobGraph, JobVertex } from './jobGraph.ts';
import { buildJobGraph, type Overruling } from './jobGraphGenerator.ts';
import { generateOperatorIds } from './operatorIds.ts';
import type { StreamEdge, StreamGraph, StreamNode } from './streamGraph.ts';
import { defaultMaxParallelism } from './vertexParallelism.ts';

type Task = ObservedTask<StreamNode>;
type Exchange = Omit<ObservedInput, 'from'>;

/** One thing on which the two disagree. `flink` and `model` are what each has. */
export type Difference = { node: StreamNode } & (
  | { type: 'chain'; edge: StreamEdge; isChainedByFlink: boolean }
  | { type: 'exchange'; edge: StreamEdge; flink: Exchange; model: Exchange }
  | { type: 'id'; flink: string; model: string }
  | { type: 'parallelism' | 'maxParallelism'; flink: number; model: number }
  | { type: 'slotSharingGroup'; other: StreamNode; isSharedByFlink: boolean }
);

/** Flink's tasks, looked up by the nodes of the model's stream graph. */
class FlinkGraph {
  readonly taskOf = new Map<StreamNode, Task>();

  constructor(readonly tasks: Task[]) {
    for (const task of tasks) for (const node of membersOf(task)) this.taskOf.set(node, task);
  }

  chains({ source, target }: StreamEdge): boolean {
    const task = this.taskOf.get(target);
    return task !== undefined && task === this.taskOf.get(source);
  }

  /** A task may read another through several edges. Those that the model has right are paired first. */
  exchangesInto(task: Task, modelOf: (edge: StreamEdge) => Exchange | undefined): Map<StreamEdge, Exchange> {
    const paired = new Map<StreamEdge, Exchange>();
    const left = new Set(task.inputs);
    for (const mustBeEqual of [true, false])
      for (const edge of task.operators[0].inEdges) {
        const from = this.taskOf.get(edge.source)?.id;
        const fits = (input: ObservedInput) => input.from === from && (!mustBeEqual || isSame(input, modelOf(edge)));
        const input = paired.has(edge) ? undefined : [...left].find(fits);
        if (input && left.delete(input)) paired.set(edge, { partitioner: input.partitioner, result: input.result });
      }
    return paired;
  }
}

const isSame = (a: Exchange, b: Exchange | undefined) => a.partitioner === b?.partitioner && a.result === b.result;

function exchangesOf(flink: FlinkGraph, model: JobGraph) {
  const ofModel = new Map(
    model.edges.map(({ streamEdge, partitioner, result }) => [streamEdge, { partitioner, result: result.type }]),
  );
  const ofFlink = new Map(flink.tasks.flatMap((task) => [...flink.exchangesInto(task, (edge) => ofModel.get(edge))]));
  return { ofModel, ofFlink };
}

function* chainDifferences(flink: FlinkGraph, graph: StreamGraph, { chaining }: JobGraph): Generator<Difference> {
  for (const edge of graph.edges) {
    const isChainedByFlink = flink.chains(edge);
    if (isChainedByFlink !== isChained(chaining, edge))
      yield { type: 'chain', node: edge.target, edge, isChainedByFlink };
  }
}

function* taskDifferences(pairs: [Task, JobVertex][], idOf: (vertex: JobVertex) => string | undefined) {
  for (const [task, vertex] of pairs) {
    const node = vertex.head;
    const id = idOf(vertex) ?? vertex.id;
    if (task.id !== id) yield { type: 'id', node, flink: task.id, model: id } satisfies Difference;
    // The cluster applies overrides later, so a jar's graph does not have them yet.
    const compared = vertex.parallelismSetBy === 'override' ? [] : (['parallelism'] as const);
    for (const type of [...compared, 'maxParallelism'] as const) {
      const [flink = vertex[type], model] = [task[type], vertex[type]];
      if (flink !== model) yield { type, node, flink, model } satisfies Difference;
    }
  }
}

/** Each task is held against the first of its group, in Flink's graph and in the model's. */
function* groupDifferences(pairs: [Task, JobVertex][]): Generator<Difference> {
  const firsts = new Map<number | JobVertex['slotSharingGroup'], JobVertex>();
  for (const [task, vertex] of pairs) {
    if (task.slotSharingGroup === undefined) continue;
    const [inFlink = vertex, inModel = vertex] = [task.slotSharingGroup, vertex.slotSharingGroup].map((group) => {
      if (!firsts.has(group)) firsts.set(group, vertex);
      return firsts.get(group);
    });
    if (inFlink === inModel) continue;
    const isSharedByFlink = inFlink.slotSharingGroup !== vertex.slotSharingGroup;
    const other = (isSharedByFlink ? inFlink : inModel).head;
    yield { type: 'slotSharingGroup', node: vertex.head, other, isSharedByFlink };
  }
}

function differencesBetween(job: Job, graph: StreamGraph, flink: FlinkGraph, model: JobGraph): Difference[] {
  // Other chains give other tasks with other ids, so nothing else is worth comparing then.
  const chains = [...chainDifferences(flink, graph, model)];
  if (chains.length) return chains;
  const { ofModel, ofFlink } = exchangesOf(flink, model);
  const exchanges = [...ofFlink].flatMap(([edge, real]): Difference[] => {
    const modelled = ofModel.get(edge);
    if (!modelled || isSame(real, modelled)) return [];
    return [{ type: 'exchange', node: edge.target, edge, flink: real, model: modelled }];
  });
  const pairs = model.vertices.flatMap((vertex): [Task, JobVertex][] => {
    const task = flink.taskOf.get(vertex.head);
    return task ? [[task, vertex]] : [];
  });
  // An id follows from uids. Where those are not shown, the model can only repeat the id that it was given.
  const generated = isKnown(job.origins.uids) ? generateOperatorIds(graph, model.chaining) : [];
  const ofTasks = [...taskDifferences(pairs, ({ head }) => generated[head.index])];
  // The groups of a batch job follow from its exchanges.
  return [...exchanges, ...ofTasks, ...(exchanges.length ? [] : groupDifferences(pairs))];
}

function chainingOf(flink: FlinkGraph, graph: StreamGraph, model: Chaining): Chaining {
  const breaksOf = (edge: StreamEdge): ChainBreak[] => {
    if (flink.chains(edge)) return [];
    const known = model.breaks[edge.index];
    return known?.length ? known : ['observed'];
  };
  return {
    breaks: graph.edges.map(breaksOf),
    headOf: graph.nodes.map((node) => flink.taskOf.get(node)?.operators[0] ?? node),
  };
}

function overruling(flink: FlinkGraph, graph: StreamGraph, model: JobGraph): Overruling {
  const { ofFlink } = exchangesOf(flink, model);
  return {
    chaining: chainingOf(flink, graph, model.chaining),
    ids: new Map(flink.tasks.map(({ operators: [head], id }) => [head, id])),
    exchanges: ofFlink,
    slotSharingGroupOf: ({ head }) => flink.taskOf.get(head)?.slotSharingGroup,
    settle(vertex) {
      const { parallelism, maxParallelism } = flink.taskOf.get(vertex.head) ?? {};
      if (parallelism !== undefined && parallelism !== vertex.parallelism && vertex.parallelismSetBy !== 'override') {
        Object.assign(vertex, { parallelism, parallelismSetBy: 'observed' });
        if (vertex.maxParallelismOrigin === 'derived') vertex.maxParallelism = defaultMaxParallelism(parallelism);
      }
      if (maxParallelism !== undefined && maxParallelism !== vertex.maxParallelism)
        Object.assign(vertex, { maxParallelism, maxParallelismOrigin: 'observed' });
    },
  };
}

function flinkGraphOf(job: Job, { nodeOf }: StreamGraph): FlinkGraph | undefined {
  const nodeAt = (transformation: number) => {
    const node = nodeOf[transformation];
    if (!node) throw new Error("Flink's job graph has an operator that the job lacks");
    return node;
  };
  const tasks = observationOf(job)?.tasks;
  return tasks && new FlinkGraph(tasks.map((task) => mapOperators(task, nodeAt)));
}

/** The job graph to show. `differences` is empty if it is the model's own. */
export function settleJobGraph(job: Job, graph: StreamGraph): { jobGraph: JobGraph; differences: Difference[] } {
  const model = buildJobGraph(job, graph);
  const flink = flinkGraphOf(job, graph);
  if (!flink) return { jobGraph: model, differences: [] };
  const differences = differencesBetween(job, graph, flink, model);
  const jobGraph = differences.length ? buildJobGraph(job, graph, overruling(flink, graph, model)) : model;
  // A task's name cannot always be cut into its operators' names. That is no fault of the model.
  for (const vertex of jobGraph.vertices) vertex.name = flink.taskOf.get(vertex.head)?.name ?? vertex.name;
  return { jobGraph, differences };
}
