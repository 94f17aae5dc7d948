/** Tries a savepoint of the old job on the new one, and gives each operator a verdict. */
import { assignEntries } from '../flink/restore.ts';
import type { Verdict } from '../flink/restoreReport.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import type { Planned } from '../flink/feasibility/planned.ts';
import { pairOperators, vertexIn, type Pairing } from './counterparts.ts';
import { endingsOf, fatesIfFinished } from './finishedFate.ts';
import { traceIdChanges } from './idChanges.ts';
import { idsAfterEdits, SAME_AS_BEFORE } from './ids.ts';
import type { OwnJava } from './javaMeaning.ts';
import type { Judgement, Trial } from './judgement.ts';
import { TaskCheck } from './keyGroupFate.ts';
import { changedSerializerKey, whenReceived } from './reception.ts';
import { retypingFinder } from './recordTypes.ts';
import { hasRealIds, isSameReading } from './sameJob.ts';
import { otherRelease } from './releases.ts';
import { fateOfNewcomer, fateOfState, UNDO_OR_DROP } from './stateFate.ts';

export interface CompareOptions {
  /** The new job is the old one with changes applied. */
  isEditOfOld?: boolean;
  /** With these, a change inside a class that a body names counts as a change of the body. */
  ownJava?: OwnJava;
}

export interface Row extends Judgement {
  before?: StreamNode;
  node?: StreamNode;
}

export interface Verdicts {
  trial: Trial;
  /** The new job's operators in order, then the removed ones. */
  rows: Row[];
  /** Why there is no savepoint to restore, or no way to tell. Every verdict is then unknown. */
  obstacle?: string;
}

const WORST_FIRST: Verdict[] = ['restore-fails', 'state-lost', 'unknown'];

function tryRestore(pairing: Pairing, mayBeEdited: boolean): Trial {
  const { old, next, oldOf } = pairing;
  const entries = old.nodes.map((node) => ({
    node,
    id: old.ids.known[node.index] ?? `old ${node.index}`,
    maxParallelism: vertexIn(old, node).maxParallelism,
  }));
  const ids = idsAfterEdits(pairing, mayBeEdited);
  const inDoubt = next.nodes.map(({ index, operator }) => {
    const before = oldOf[index];
    if (!before || ids[index] === SAME_AS_BEFORE) return false;
    const oldId = old.ids.known[before.index];
    return oldId === undefined || (ids[index] === undefined && operator.uidHash !== oldId);
  });
  const triedIds = ids.map((id, index) =>
    inDoubt[index] || id === SAME_AS_BEFORE ? entries[oldOf[index]!.index]!.id : (id ?? `new ${index}`),
  );
  const newIds = ids.map((id, index) => (id === SAME_AS_BEFORE ? old.ids.known[oldOf[index]!.index] : id));
  const added = next.nodes.filter(({ index }) => !oldOf[index]);
  return {
    ...pairing,
    ...assignEntries(entries, next.plan, triedIds),
    entries,
    newIds,
    triedIds,
    inDoubt,
    hasUnknownNewcomer: added.some(({ index }) => !newIds[index]),
    hasNewcomer: added.length > 0,
    hasRemoved: pairing.nextOf.includes(undefined),
    idEdits: traceIdChanges(pairing),
    endings: endingsOf(old),
    otherRelease: otherRelease(pairing),
    serializerKey: changedSerializerKey(pairing),
    hasStableIds: next.nodes.every(
      ({ operator }) => !operator.stateful || operator.uid !== undefined || operator.role === 'source',
    ),
    retyped: retypingFinder(pairing),
  };
}

function obstacleTo({ old, next }: Pairing): string | undefined {
  if (old.rejections.length) return 'Flink rejects the old job, so it has no savepoint.';
  if (old.plan.streamGraph.mode === 'batch') return 'The old job is a batch job, which takes no savepoints.';
  if (next.plan.streamGraph.mode === 'batch') return 'The new job is a batch job, for which restoring is not checked.';
  return undefined;
}

/** Tries the restore again with the old ids that the rows advise, and takes back the advice that would not help. */
function withAdviceTried(trial: Trial, rows: Row[]): Row[] {
  const keepsId = ({ remedy }: Row) => remedy?.type === 'uid' || remedy?.type === 'uidHash';
  if (!rows.some(keepsId)) return rows;
  const retrial = { ...trial, entryOf: [...trial.entryOf], triedIds: [...trial.triedIds] };
  for (const { before, node, remedy } of rows.filter(keepsId)) {
    const entry = trial.entries[before!.index]!;
    retrial.entryOf[node!.index] = entry;
    if (remedy!.type === 'uid') retrial.triedIds[node!.index] = entry.id;
  }
  const checks = trial.next.plan.jobGraph.vertices.map((vertex) => new TaskCheck(retrial, vertex));
  return rows.map((row) => {
    if (!keepsId(row)) return row;
    const [before, node] = [row.before!, row.node!];
    const then = [checks[vertexIn(trial.next, node).index]!.judge(node), whenReceived(retrial, before, node)].find(
      (judgement) => judgement?.verdict === 'restore-fails' || judgement?.verdict === 'state-lost',
    );
    if (!then) return row;
    if (then.remedy?.type === 'maxParallelism')
      return { ...row, wayOut: `${row.wayOut} That alone is not enough. ${then.cause} ${then.wayOut}` };
    return { ...row, remedy: undefined, wayOut: `The old id would not help. ${then.cause} ${UNDO_OR_DROP}` };
  });
}

function judge(trial: Trial): Row[] {
  const { old, next, oldOf, nextOf } = trial;
  const checks = next.plan.jobGraph.vertices.map((vertex) => new TaskCheck(trial, vertex));
  const ifFinished = fatesIfFinished(trial);
  const hadState = (before: StreamNode | undefined): before is StreamNode => Boolean(before?.operator.stateful);
  const rows = next.nodes.map((node): Row => {
    const before = oldOf[node.index];
    const ofState = hadState(before) ? fateOfState(trial, before) : fateOfNewcomer(trial, node);
    const ofTask = checks[vertexIn(next, node).index]!.judge(node) ?? ifFinished.get(node);
    const worst = ofTask && WORST_FIRST.find((verdict) => verdict === ofState.verdict || verdict === ofTask.verdict);
    return { before, node, ...(ofTask && worst !== ofState.verdict ? ofTask : ofState) };
  });
  for (const before of old.nodes)
    if (!nextOf[before.index])
      rows.push({ ...(before.operator.stateful ? fateOfState(trial, before) : { verdict: 'stateless' }), before });
  return withAdviceTried(trial, rows);
}

const cache = new WeakMap<object, { old: object; ownJava?: OwnJava; verdicts: Verdicts }>();

/** Three rules and the panel ask after every edit, so the last answer for a plan is kept. */
export function verdictsOf(old: Planned, next: Planned, { ownJava, isEditOfOld }: CompareOptions = {}): Verdicts {
  const last = cache.get(next.plan);
  if (!isEditOfOld && last?.old === old.plan && last.ownJava === ownJava) return last.verdicts;
  const isUnedited = !isEditOfOld && hasRealIds(next.job) && !isSameReading(old, next);
  const trial = tryRestore(pairOperators(old, next, !isUnedited, ownJava, isEditOfOld), !isUnedited);
  const obstacle = obstacleTo(trial);
  const rows = judge(trial).map((row): Row =>
    obstacle ? { verdict: 'unknown', before: row.before, node: row.node } : row,
  );
  const verdicts = { trial, rows, obstacle };
  if (!isEditOfOld) cache.set(next.plan, { old: old.plan, ownJava, verdicts });
  return verdicts;
}
