/** Where an old operator's state goes, by ids. */
import { setting } from '../job/configOptions.ts';
import { hasEnumerator, type Entry } from '../flink/restore.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { sentence } from '../text/wording.ts';
import { IGNORE_UNCLAIMED, KEEP_SQL, toSetUid, toSetUidHash, uidHashIn } from './advice.ts';
import { named } from './counterparts.ts';
import { ifNotFinished, isOutlived } from './finishedFate.ts';
import { possessive, standIn } from './idChanges.ts';
import { doubted, type Judgement, type Trial } from './judgement.ts';
import { whenReceived } from './reception.ts';
import { isFromSql, showsCode, showsUids } from './sight.ts';

const heirsOf = ({ claimants, entryOf }: Trial, entry: Entry) =>
  claimants.get(entry)!.filter((claimant) => entryOf[claimant.index] === entry);

function whyNewId({ idEdits, old, next }: Trial, before: StreamNode, node: StreamNode): string {
  const edit = idEdits[node.index];
  const isSeen = node.operator.id !== undefined && node.operator.id !== old.ids.known[before.index];
  if (!edit || isSeen || (!showsUids(old.job) && showsUids(next.job) && !old.ids.proven[before.index]))
    return `${sentence(named(node))} has another id than before`;
  const id = edit.node === node && edit.option === 'uid' ? 'its id' : possessive(node, 'generated id');
  return sentence(`${edit.doing} ${edit.effect ? `${edit.effect}, which ` : ''}changed ${id}`);
}

export const UNDO_OR_DROP = `Undo that edit, or drop its state with \`${IGNORE_UNCLAIMED}: true\`.`;

function wayBack({ old, next, idEdits }: Trial, before: StreamNode, node: StreamNode): Partial<Judgement> {
  const { uid, role } = before.operator;
  const place = idEdits[node.index] ?? { node };
  if (uid !== undefined) {
    const written = role === 'committer' ? uid.replace(/^Sink Committer: /, '') : uid;
    return {
      place,
      wayOut: toSetUid(next, node, written),
      remedy: { type: 'uid', node, value: JSON.stringify(written) },
    };
  }
  if (isFromSql(next.job, node.operator)) return { place, wayOut: KEEP_SQL };
  if (hasEnumerator(node))
    return { place, wayOut: 'Undo that edit: Flink finds the state of the enumerator of a source only by its own id.' };
  const id = old.ids.known[before.index]!;
  const how = toSetUidHash(next, node, id);
  if (!how) return { place, wayOut: `Flink's API cannot give this part of a sink its old id. ${UNDO_OR_DROP}` };
  return { place, wayOut: `Keep the old id with ${how}.`, remedy: { type: 'uidHash', node, value: `"${id}"` } };
}

function whenMissed(trial: Trial, before: StreamNode, node: StreamNode | undefined): Judgement {
  const entry = trial.entries[before.index]!;
  const claimants = trial.claimants.get(entry)!;
  const [heir] = heirsOf(trial, entry);
  const isIgnored = setting(trial.next.job.config, IGNORE_UNCLAIMED);
  if (node && claimants.includes(node) && !heir) {
    const shadowed: Judgement = {
      verdict: 'state-lost',
      cause: `${sentence(possessive(node, uidHashIn(trial.next)))} finds another operator's state, so Flink starts and drops its own.`,
      wayOut: `Remove that ${uidHashIn(trial.next)}.`,
      place: { node, option: 'uidHash' },
    };
    const isContested = heirsOf(trial, trial.entryOf[node.index]!).length > 1;
    return isContested ? doubted(shadowed, 'That holds unless Flink serves the other operator first.') : shadowed;
  }
  const why = node ? whyNewId(trial, before, node) : `${sentence(named(before))} was removed`;
  const outcome = heir
    ? `Its state goes to ${named(heir)}, which now has that id.`
    : claimants.length || isIgnored
      ? 'Flink starts and drops its state.'
      : 'Flink refuses a savepoint with state that no operator claims.';
  const verdict = claimants.length || isIgnored ? 'state-lost' : 'restore-fails';
  const judgement: Judgement = {
    verdict,
    cause: `${why}. ${outcome}`,
    isUnclaimed: verdict === 'restore-fails',
    place: { node: standIn(trial, before) },
    wayOut:
      verdict === 'restore-fails'
        ? `Put it back, or drop its state with \`${IGNORE_UNCLAIMED}: true\` (\`--allowNonRestoredState\`).`
        : 'Put it back, unless its state is no longer needed.',
    ...(node && wayBack(trial, before, node)),
  };
  // Two operators with one claim are served in no fixed order.
  if (heir) judgement.remedy = undefined;
  if (heir && node && !heir.operator.uid && !isFromSql(trial.next.job, heir.operator))
    judgement.wayOut = `Give ${named(heir)} a uid of its own. ${judgement.wayOut}`;
  if (heir?.operator.stateful && heir.operator.uid !== undefined && heir.operator.uid === before.operator.uid)
    return doubted(judgement, 'That is right if only their names changed.');
  if (!node && (trial.old.ids.known[before.index] ? trial.hasUnknownNewcomer : trial.hasNewcomer))
    return doubted(judgement, 'It may be one of the added operators: the import does not show all ids.');
  return judgement;
}

const toSeeIds = ({ isSameImport }: Trial) =>
  isSameImport
    ? 'Write its `uid` into both files, or compare the two jars.'
    : 'Compare the two jars, which show every id.';

/** A source that had finished leaves no state, but one that is not known for finished reads everything again. */
function orReadsAgain(trial: Trial, before: StreamNode, judgement: Judgement): Judgement {
  if (judgement.verdict !== 'restore-fails' || !isOutlived(trial, before)) return judgement;
  return { ...judgement, cause: `${judgement.cause} If the source had finished, it reads everything again instead.` };
}

/** For an operator that has state, or may have. */
export function fateOfState(trial: Trial, before: StreamNode): Judgement {
  const node = trial.nextOf[before.index];
  const entry = trial.entries[before.index]!;
  if (node && trial.inDoubt[node.index]) {
    const cause = trial.isSameImport
      ? `The import does not show whether ${named(node)} has a uid. Without one, this edit may change its id.`
      : `The import does not show ${possessive(node, 'id')}, so it is not known whether it finds its state.`;
    return { verdict: 'unknown', cause, wayOut: toSeeIds(trial) };
  }
  const heirs = heirsOf(trial, entry);
  if (heirs.length > 1) {
    const byHash = heirs.find(({ operator }) => operator.uidHash === entry.id) ?? heirs[0]!;
    return {
      verdict: 'unknown',
      cause: `Both ${named(heirs[0]!)} and ${named(heirs[1]!)} claim ${possessive(before, 'state')}, and Flink gives it to whichever it meets first.`,
      wayOut: `Give the other one a uid of its own, and no ${uidHashIn(trial.next)} for this id.`,
      place: { node: byHash, option: 'uidHash' },
    };
  }
  const isReceived = node && heirs[0] === node;
  const ifRunning = isReceived ? whenReceived(trial, before, node) : whenMissed(trial, before, node);
  const isMissedSource = node && !isReceived && before.operator.role === 'source';
  const judgement = (isMissedSource ? orReadsAgain : ifNotFinished)(trial, before, ifRunning);
  if (before.operator.stateful === true || judgement.verdict === 'restores' || judgement.verdict === 'unknown')
    return judgement;
  const hint = !showsCode(trial.old.job) && !trial.isSameProgram ? '' : ': the old file can say so with `stateful`';
  return doubted(judgement, `That matters only if ${named(before)} keeps state, which is not known${hint}.`);
}

/** For an operator of the new job that had no state of its own. */
export function fateOfNewcomer(trial: Trial, node: StreamNode): Judgement {
  if (node.operator.stateful === false) return { verdict: 'stateless' };
  const donor = trial.entryOf[node.index]?.node;
  if (!donor || donor.operator.stateful === false) {
    const mayBeRenamed = trial.newIds[node.index] === undefined && !trial.oldOf[node.index] && !trial.isSameImport;
    return mayBeRenamed && trial.hasRemoved
      ? {
          verdict: 'unknown',
          cause: `${sentence(named(node))} may be a removed operator under a new name: the import does not show its id.`,
          wayOut: toSeeIds(trial),
        }
      : { verdict: 'starts-empty' };
  }
  return {
    verdict: 'unknown',
    cause: `${sentence(named(node))} has the id that ${named(donor)} had, so it gets whatever state that kept.`,
    wayOut: isFromSql(trial.next.job, node.operator) ? KEEP_SQL : 'Give it a uid of its own.',
    place: { node },
  };
}
