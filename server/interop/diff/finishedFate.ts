/** What sources that may have ended before the savepoint do to the verdicts. */
import type { JobVertex } from '../../flink/jobGraph.ts';
import { findEndings, findFinishedConflict, type Ending } from '../../flink/restoreFinished.ts';
import type { StreamNode } from '../../flink/streamGraph.ts';
import { VERSIONS } from '../../flink/versions.ts';
import { isFromPlan } from '../../rules/rule.ts';
import { sentence } from '../../wording.ts';
import { named, stepIn, vertexIn, type Side } from './counterparts.ts';
import { doubted, type Judgement, type Trial } from './judgement.ts';

const AFTER_FINISH = /^execution\.checkpointing\.checkpoints-after-tasks-finish(?:\.enabled)?$/;

/** A plan does not show whether a source ends, and a `SourceFunction` may return whatever it declares. */
function isEndUnseen(side: Side, source: StreamNode): boolean {
  const { job } = side.plan;
  const { variant, options } = stepIn(side, source);
  const isSaid = options.bounded !== undefined || variant !== 'custom';
  return !isSaid && (isFromPlan(job) || (job.imported !== undefined && source.operator.legacySource === true));
}

/** By task of the old job. Where Flink takes no savepoint once a task has finished, none can be in one. */
export function endingsOf(old: Side): (Ending | undefined)[] {
  const isOff = [...old.program.settings.values()].some(
    ({ key, value }) => AFTER_FINISH.test(key) && String(value).toLowerCase() === 'false',
  );
  if (isOff || !VERSIONS[old.plan.job.version].checkpointsAfterTasksFinish) return [];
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

/** The operator of the task to blame, if Flink refuses the task once a source has finished. */
export function fateOfFinished(
  trial: Trial,
  vertex: JobVertex,
): { node: StreamNode; judgement: Judgement } | undefined {
  const { entryOf, old, oldOf } = trial;
  const conflict = findFinishedConflict(vertex, ({ index }) => entryOf[index] && endingOf(trial, entryOf[index].node));
  if (!conflict) return undefined;
  const { type, ending, ended, other } = conflict;
  const [source, it, that] = [named(ending.source), named(ended), named(other)];
  const isNew = !oldOf[other.index];
  const node = type === 'mixed' || (type === 'runningInput' && isNew) ? other : ended;
  const later = other.index > ended.index ? other : ended;
  const [fault, change] = {
    mixed: [
      `${sentence(that)} now shares a task with ${it}, and Flink refuses a task of which only some operators had finished.`,
      later === other ? `Start a new chain at ${that}` : `Keep ${that} from coming before ${it}`,
    ],
    runningInput: [
      `${sentence(that)} now feeds ${it}, and Flink refuses a task that had finished behind one that had not.`,
      `Keep ${that} from coming before ${it}`,
    ],
    allToAllInput: [
      `${sentence(that)} now feeds every subtask of ${it}, which Flink refuses while only some subtasks of both had finished.`,
      'Keep the old exchange between them',
    ],
  }[type];
  const when =
    type === 'allToAllInput'
      ? 'had partly finished'
      : ending.partly
        ? 'had finished, or one subtask of it'
        : 'had finished';
  const unseen = isEndUnseen(old, ending.source) ? ' The import does not show whether that source ends.' : '';
  return {
    node,
    judgement: {
      verdict: 'unknown',
      cause: `${fault} So the restore fails if ${source} ${when}.${unseen}`,
      wayOut: `${change}, or use a savepoint from when all of ${source} still ran.`,
      place: unseen ? undefined : { node },
    },
  };
}
