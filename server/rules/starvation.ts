/** Which operators have a subtask that no record ever reaches. */
import { stepOf, type StepCall } from '../sources/sluice/compile/program.ts';
import type { StreamEdge, StreamNode } from '../flink/streamGraph.ts';
import type { PlannedText } from '../sources/sluice/textRule.ts';
import { ends, isCallChain, javaOf, outerCalls } from './stepFacts.ts';

/** The subtasks that get records, where those are not all. */
export interface SomeFed {
  indices: ReadonlySet<number>;
  /** At most so many more, at indices that are not known, by where their records come from. */
  others: ReadonlyMap<object, number>;
}

export type Fed = 'all' | 'unknown' | SomeFed;

const mostFed = ({ indices, others }: SomeFed) => [...others.values()].reduce((sum, more) => sum + more, indices.size);

export const fedAt = (indices: number[]): SomeFed => ({ indices: new Set(indices), others: new Map() });

export const fedAtMost = (origin: object, count: number): SomeFed => ({
  indices: new Set(),
  others: new Map([[origin, count]]),
});

/** An override changes the task's parallelism, not the operator's. */
export const subtasksOf = ({ plan }: PlannedText, { index }: StreamNode) => plan.jobGraph.vertexOf[index]!.parallelism;

function across(context: PlannedText, edge: StreamEdge, fed: Fed): Fed {
  const [producers, consumers] = [subtasksOf(context, edge.source), subtasksOf(context, edge.target)];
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
      const { keys, cardinality = keys?.length } = stepOf(context.program, edge.partition!).options;
      return cardinality !== undefined && cardinality < consumers ? fedAtMost(edge, cardinality) : 'all';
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

const REROUTES =
  /\.(?:rebalance|rescale|shuffle|broadcast|global|keyBy|partitionCustom|union|connect|setParallelism)\(/;

/** The step's Java sends records another way than the plan shows. */
function reroutes(step: StepCall): boolean {
  const java = javaOf(step);
  return isCallChain(java) && REROUTES.test(outerCalls(java));
}

/** By node. `ofSource` says which subtasks of a source have something to read. */
export function findFed(context: PlannedText, ofSource: (source: StreamNode) => Fed): Fed[] {
  const { program, plan } = context;
  const fed: Fed[] = [];
  const ending: boolean[] = [];
  for (const node of plan.streamGraph.nodes) {
    const { index, inEdges } = node;
    const [first] = inEdges;
    const step = stepOf(program, node.transformation);
    ending[index] = first ? inEdges.every(({ source }) => ending[source.index]) : ends(program.job, step) === true;
    // An input that ends feeds its subtasks for a while only.
    const inputs = inEdges.map((edge) =>
      ending[edge.source.index] ? 'unknown' : across(context, edge, fed[edge.source.index]!),
    );
    if (reroutes(step)) fed[index] = 'unknown';
    else if (!first) fed[index] = ofSource(node);
    else if (inputs.length === 1 && first.partitioner === 'FORWARD') fed[index] = inputs[0]!;
    else fed[index] = together(inputs, subtasksOf(context, node));
  }
  return fed;
}
