/**
 * Models what a savepoint records of tasks that had finished (`DefaultCheckpointPlan`), and which new jobs
 * `VertexFinishedStateChecker` then refuses. Whether a source had ended is never known, only whether it can have.
 */
import type { JobVertex } from './jobGraph.ts';
import type { Plan } from './plan.ts';
import type { StreamNode } from './streamGraph.ts';

/** How far a task can have finished while its job still ran. */
export interface Ending {
  task: JobVertex;
  /** One of the sources before it, all of which end. */
  source: StreamNode;
  /** Its entries then hold no state. */
  wholly: boolean;
  /** Some subtasks had finished and others not. */
  partly: boolean;
  /** Another source may run on for long after it has finished. */
  isOutlived: boolean;
}

/** By task. Unset for one that reads from a source without an end. */
export function findEndings({ jobGraph }: Plan, ends: (source: StreamNode) => boolean): (Ending | undefined)[] {
  const { vertices } = jobGraph;
  const lastTasks = vertices.filter(({ results }) => !results.length);
  // Sources come first among the tasks. Each has one bit.
  const allSources = (1n << BigInt(vertices.filter(({ inputs }) => !inputs.length).length)) - 1n;
  const sourcesOf: bigint[] = [];
  const endings: (Ending | undefined)[] = [];
  for (const task of vertices) {
    const { index, inputs, head, parallelism } = task;
    const before = inputs.map(({ source }) => endings[source.index]);
    if (inputs.length ? before.includes(undefined) : !ends(head)) continue;
    sourcesOf[index] = inputs.length
      ? inputs.reduce((all, { source }) => all | sourcesOf[source.index]!, 0n)
      : 1n << BigInt(index);
    endings[index] = {
      task,
      source: before[0]?.source ?? head,
      // The job ends with its only last task.
      wholly: lastTasks.length > 1 || lastTasks[0] !== task,
      partly: parallelism > 1,
      isOutlived: sourcesOf[index] !== allSources,
    };
  }
  return endings.map((ending) => (ending?.wholly || ending?.partly ? ending : undefined));
}

/** What follows for `earlier` once a subtask of `later` has finished. Both are tasks of the old job. */
function impliedFor(earlier: JobVertex, later: JobVertex): 'nothing' | 'partly' | 'wholly' {
  // By task on the way upstream: whether it must have finished wholly, as all before an all-to-all edge must.
  const reached = new Map([[later, false]]);
  const open = [later];
  for (let task; (task = open.pop()) && !reached.get(earlier);)
    for (const { source, pointwise } of task.inputs) {
      const isWhole = reached.get(task)! || !pointwise;
      if (source.index < earlier.index || reached.get(source) || reached.get(source) === isWhole) continue;
      reached.set(source, isWhole);
      open.push(source);
    }
  return !reached.has(earlier) ? 'nothing' : reached.get(earlier) ? 'wholly' : 'partly';
}

/** Flink refuses the savepoint if `ended` had finished as far as `ending` allows, and `other` had not. */
export interface FinishedConflict {
  /** `other` is in the same task, feeds it, or feeds all its subtasks. */
  type: 'mixed' | 'runningInput' | 'allToAllInput';
  ending: Ending;
  /** Both of the new job. */
  ended: StreamNode;
  other: StreamNode;
}

/** `endingOf` tells, for an operator of the new job, of the old task whose entry it is given. */
export function findFinishedConflict(
  { operators, head, inputs }: JobVertex,
  endingOf: (node: StreamNode) => Ending | undefined,
): FinishedConflict | undefined {
  const ended = operators.find(endingOf);
  if (!ended) return undefined;
  const ending = endingOf(ended)!;
  const other = operators.find((node) => endingOf(node) !== ending);
  if (other) return { type: 'mixed', ending, ended, other };
  const former = new Map(ending.task.inputs.map((edge) => [edge.source, edge.pointwise]));
  for (const { source, pointwise, streamEdge } of inputs) {
    const before = endingOf(source.head);
    // An edge that the old job had too needs no search.
    if (before && former.get(before.task) === pointwise) continue;
    const implied = before ? impliedFor(before.task, ending.task) : 'nothing';
    if (implied === 'nothing' || (implied === 'partly' && ending.partly && !pointwise))
      return {
        type: implied === 'nothing' ? 'runningInput' : 'allToAllInput',
        ending,
        ended: head,
        other: streamEdge.source,
      };
  }
  return undefined;
}
