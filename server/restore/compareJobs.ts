/** The one way in for the restore check: two versions of a job, to a report. */
import { isMaxParallelismSet } from '../flink/restore.ts';
import type { OperatorChange, RestoreReport, Verdict } from '../flink/restoreReport.ts';
import type { Planned } from '../flink/feasibility/planned.ts';
import { count, listed, nameOf } from '../text/wording.ts';
import { operatorChanges, taskChanges } from './changes.ts';
import { vertexIn } from './counterparts.ts';
import type { Trial } from './judgement.ts';
import { verdictsOf, type CompareOptions, type Row, type Verdicts } from './verdicts.ts';
import { isKnown } from '../job/origins.ts';
import { showsUids, showsUnsetMaxParallelism } from './sight.ts';

const operatorOf = ({ node, before }: Row) => (node ?? before)!.operator;

function describe(trial: Trial, row: Row): OperatorChange {
  const { before, node, verdict, cause, wayOut } = row;
  const { handle, role } = operatorOf(row);
  const changes = before && node ? operatorChanges(trial, before, node) : [];
  return {
    name: role === 'committer' ? `${handle} (committer)` : role === 'tagger' ? `${handle} (map)` : handle,
    node: node?.index,
    status: !before ? 'added' : !node ? 'removed' : changes.length ? 'changed' : 'same',
    changes,
    oldId: before && trial.old.ids.known[before.index],
    newId: node && trial.newIds[node.index],
    verdict,
    cause,
    wayOut,
  };
}

function conclude({ trial, rows, obstacle }: Verdicts): Pick<RestoreReport, 'restore' | 'headline'> {
  const having = (verdict: Verdict) => rows.filter((row) => row.verdict === verdict);
  const names = (verdict: Verdict) =>
    listed(
      having(verdict).map((row) => nameOf(operatorOf(row))),
      'and',
      4,
    );
  if (trial.next.rejections.length) return { restore: 'fails', headline: 'Flink rejects the new job.' };
  if (obstacle) return { restore: 'unknown', headline: obstacle };
  if (having('restore-fails').length)
    return { restore: 'fails', headline: `The savepoint does not restore, because of ${names('restore-fails')}.` };
  if (having('state-lost').length)
    return { restore: 'fails', headline: `The state of ${names('state-lost')} would be lost.` };
  if (trial.otherRelease)
    return { restore: 'unknown', headline: `It is not known whether the savepoint restores. ${trial.otherRelease}` };
  if (having('unknown').length)
    return {
      restore: 'unknown',
      headline: `It is not known whether the savepoint restores, because of ${names('unknown')}.`,
    };
  const empty = having('starts-empty').length;
  return {
    restore: 'ok',
    headline: `The savepoint restores${empty ? `, and ${count(empty, 'operator starts', 'operators start')} empty` : ''}.`,
  };
}

/** The new job sets a max parallelism that Flink may once have derived, where the old job left it to Flink. */
function restsOnDerivedMax({ old, next, entryOf }: Trial): boolean {
  return next.nodes.some((node) => {
    const [entry, vertex] = [entryOf[node.index], vertexIn(next, node)];
    const canBeDerived = vertex.maxParallelism >= 128 && Number.isInteger(Math.log2(vertex.maxParallelism));
    const wasDerived = entry && vertexIn(old, entry.node).maxParallelismOrigin === 'derived';
    return wasDerived && isMaxParallelismSet(vertex) && canBeDerived;
  });
}

/** Each only where it bears on this answer. */
function notesOn({ trial, rows }: Verdicts): string[] {
  const { old, next, isSameProgram, otherRelease } = trial;
  const [was, is] = [old.plan.job, next.plan.job];
  const isBad = ({ verdict }: Row) => verdict === 'restore-fails' || verdict === 'state-lost';
  return [
    showsUnsetMaxParallelism(was) &&
      restsOnDerivedMax(trial) &&
      'The savepoint is taken to have the max parallelism that the old job derives. If that job was restored from a wider one, give the real value with `--set-old`.',
    isSameProgram && 'The new side is taken for an edited copy of the old import, so only its edits are judged.',
    !isSameProgram &&
      !showsUids(is) &&
      rows.some((row) => row.node && row.isUnclaimed) &&
      'A plan does not show `setUidHash`, by which the new job may find state under an old id.',
    [was, is].some(({ origins }) => !isKnown(origins.slotSharingGroups)) &&
      'A plan does not show slot sharing groups, so the real job may need more slots.',
    // Otherwise the headline says it.
    rows.some(isBad) && otherRelease,
  ].filter((note) => typeof note === 'string');
}

/** Both must have compiled. */
export function compareJobs(old: Planned, next: Planned, options?: CompareOptions): RestoreReport {
  const verdicts = verdictsOf(old, next, options);
  const { trial, rows, obstacle } = verdicts;
  return {
    ...conclude(verdicts),
    notes: obstacle ? [] : notesOn(verdicts),
    summary: { old: old.plan.summary, new: next.plan.summary },
    operators: rows.map((row) => describe(trial, row)),
    tasks: taskChanges(trial),
  };
}
