/** What sources that may have ended before the savepoint do to the verdicts. */
import { checkpointsAfterTasksFinish } from '../flink/checkpointing.ts';
import { findEndings, findFinishedConflict, type Ending, type FinishedConflict } from '../flink/restoreFinished.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { sentence } from '../text/wording.ts';
import { implementationOf, named, vertexIn, type Side } from './counterparts.ts';
import { doubted, type Judgement, type Trial } from './judgement.ts';
import { isKnown } from '../job/origins.ts';

/** A plan does not show whether a source ends, and a `SourceFunction` may return whatever it declares. */
function isEndUnseen(side: Side, source: StreamNode): boolean {
  const { variant = 'custom', statesBounded } = implementationOf(source);
  const origin = side.job.origins.bounded;
  if (statesBounded || variant !== 'custom') return false;
  return !isKnown(origin) || (origin === 'observed' && source.operator.legacySource === true);
}

/** By task of the old job. Where Flink takes no savepoint once a task has finished, none can be in one. */
export function endingsOf(old: Side): (Ending | undefined)[] {
  if (!checkpointsAfterTasksFinish(old.plan)) return [];
  return findEndings(old.plan, (source) => source.operator.bounded === true || isEndUnseen(old, source));
}

export const endingOf = ({ old, endings }: Trial, before: StreamNode) => endings[vertexIn(old, before).index];

/** The operator is expected to finish while its job goes on, and then leaves no state. */
export function isOutlived(trial: Trial, before: StreamNode): boolean {
  const ending = endingOf(trial, before);
  return ending !== undefined && ending.isOutlived && !isEndUnseen(trial.old, ending.source);
}

export const unlessFinished = (trial: Trial, before: StreamNode) =>
  `That holds unless ${named(endingOf(trial, before)!.source)} had finished before the savepoint, as a bounded source can.`;

/** For a judgement that rests on the operator's state being in the savepoint. */
export function ifNotFinished(trial: Trial, before: StreamNode, judgement: Judgement): Judgement {
  const isBad = judgement.verdict === 'restore-fails' || judgement.verdict === 'state-lost';
  return isBad && isOutlived(trial, before) ? doubted(judgement, unlessFinished(trial, before)) : judgement;
}

/** By node of the new job: an operator after it is given an entry that may be marked as finished. */
function findFeedsEnded({ next }: Trial, endingFor: (node: StreamNode) => Ending | undefined): Uint8Array {
  const feeds = new Uint8Array(next.nodes.length);
  for (const { index, outEdges } of next.nodes.toReversed())
    feeds[index] = Number(outEdges.some(({ target }) => feeds[target.index] || endingFor(target)));
  return feeds;
}

/** `canUnchain`: the two operators may be in different tasks, in the order that they have. */
function judgementOf({ old }: Trial, { type, ending, ended, other }: FinishedConflict, canUnchain: boolean): Judgement {
  const [source, it, that] = [named(ending.source), named(ended), named(other)];
  const moveAway = `Keep ${that} from coming before an operator that ends with ${source}`;
  const [fault, change] = {
    mixed: [
      `now shares a task with ${it}, and Flink refuses a task of which only some operators had finished`,
      canUnchain ? `Start a new chain at ${that}` : moveAway,
    ],
    runningInput: [`now feeds ${it}, and Flink refuses a task that had finished behind one that had not`, moveAway],
    allToAllInput: [
      `now feeds every subtask of ${it}, which Flink refuses while only some subtasks of both had finished`,
      'Keep the old exchange between them',
    ],
  }[type];
  const howFar = type === 'allToAllInput' ? 'partly finished' : `finished${ending.partly ? ', even partly' : ''}`;
  const unseen = isEndUnseen(old, ending.source) ? ' The import does not show whether that source ends.' : '';
  return {
    verdict: 'unknown',
    cause: `${sentence(that)} ${fault}. So the restore fails if ${source} had ${howFar}.${unseen}`,
    wayOut: `${change}, or use a savepoint from when all of ${source} still ran.`,
  };
}

/** For each task that Flink refuses once a source has finished: the operator to blame. */
export function fatesIfFinished(trial: Trial): Map<StreamNode, Judgement> {
  const { entryOf, next, oldOf } = trial;
  const endingFor = ({ index }: StreamNode) => entryOf[index] && endingOf(trial, entryOf[index].node);
  const feedsEnded = findFeedsEnded(trial, endingFor);
  const fates = new Map<StreamNode, Judgement>();
  for (const vertex of next.plan.jobGraph.vertices) {
    const conflict = findFinishedConflict(vertex, endingFor);
    if (!conflict) continue;
    const { type, ended, other } = conflict;
    const node = type === 'mixed' || (type === 'runningInput' && !oldOf[other.index]) ? other : ended;
    const canUnchain = other.index > ended.index && (endingFor(other) !== undefined || !feedsEnded[other.index]);
    fates.set(node, { ...judgementOf(trial, conflict, canUnchain), place: { node } });
  }
  return fates;
}
