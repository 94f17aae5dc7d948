/** An operator gets its own state back. Can it use it? */
import { hasEnumerator } from '../flink/restore.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import type { Planned } from '../flink/feasibility/planned.ts';
import { settingInForce } from '../job/setting.ts';
import { code, sentence } from '../text/wording.ts';
import { IGNORE_UNCLAIMED, uidHashIn } from './advice.ts';
import { exchangeOf, implementationOf, named, type Pairing } from './counterparts.ts';
import type { Place } from './idChanges.ts';
import type { Judgement, Trial } from './judgement.ts';
import { compareStateForms } from './stateForm.ts';
import { stepChanges } from './stepChanges.ts';
import { isFromSql, showsCode, showsState } from './sight.ts';

export const isKeyed = ({ operator, inEdges }: StreamNode) =>
  operator.keyed || inEdges.some((edge) => edge.partitioner === 'HASH');

const CHOOSES_SERIALIZERS =
  /^pipeline\.(?:force-(?:kryo|avro|kryo-avro)|serialization-config|registered-(?:kryo|pojo)-types|default-kryo-serializers)/;

/** A key that differs between the two jobs and decides how Flink writes records and state. */
export function changedSerializerKey({ old, next }: Pairing): string | undefined {
  const valueIn = ({ job }: Planned, key: string) => String(settingInForce(job, key)?.value ?? false);
  return [...old.job.settingsInForce, ...next.job.settingsInForce]
    .map(({ key }) => key)
    .find((key) => CHOOSES_SERIALIZERS.test(key) && valueIn(old, key) !== valueIn(next, key));
}

function droppedDependency({ old, next }: Pairing): string | undefined {
  const kept = next.job.implementation?.dependencies ?? [];
  return old.job.implementation?.dependencies.find((dependency) => !kept.includes(dependency));
}

/** What the two files say, to the effect that the old state may mean nothing to the operator. */
function whyForeign(trial: Trial, before: StreamNode, node: StreamNode): { why: string; place?: Place } | undefined {
  const { next, twins, serializerKey } = trial;
  if (twins.has(node)) return { why: 'An added operator looks just like it, so either may be the old one' };
  if (isKeyed(node) && !isKeyed(before)) return { why: 'It is now keyed' };
  const { name } = before.operator;
  if (trial.isSameProgram && !trial.isSameImport && name !== node.operator.name && node.operator.uid === undefined)
    return { why: `It was called ${code(name)}, and may be another operator` };
  for (const { doubt, option } of stepChanges(trial, before, node))
    if (doubt) return { why: doubt, place: { node, option } };
  const { body, variant = 'custom' } = implementationOf(node);
  const { kind } = node.operator;
  const dependency = body !== undefined && droppedDependency(trial);
  if (dependency) return { why: `Its code may come from ${code(dependency)}, which the job no longer uses` };
  // Flink's own connectors write their state themselves.
  const isBuiltIn = body === undefined && (kind === 'source' || kind === 'sink') && variant !== 'custom';
  if (isBuiltIn) return undefined;
  if (serializerKey) return { why: `${code(serializerKey)} changed, which chooses serializers` };
  const holdsRecords =
    isKeyed(node) ||
    kind === 'async' ||
    node.inEdges.some((edge) => exchangeOf(next, edge).broadcastState !== undefined);
  const origin = holdsRecords ? trial.retyped(before, node) : undefined;
  return origin && { why: `The records from ${named(origin)} may have another type now`, place: { node: origin } };
}

/** Without `observedState` on both sides, an import says nothing of the code behind an operator. */
function unseen({ old, next }: Trial, node: StreamNode): Judgement {
  const sides = [old, next].map(({ job }) => job);
  const isMixed = sides.some(showsCode);
  const why = !sides.every(showsState)
    ? 'A plan does not show its code or the types in its state'
    : isMixed
      ? 'A file that was not imported cannot be compared with what a jar shows of its state'
      : 'One of the imports lacks `observedState`, which tells the form of its state';
  return {
    verdict: 'unknown',
    cause: `${sentence(named(node))} gets the old state, but may not be able to use it. ${why}.`,
    wayOut: 'Compare the two jars, or try the restore first.',
  };
}

export function whenReceived(trial: Trial, before: StreamNode, node: StreamNode): Judgement {
  const { old, next } = trial;
  const place = { node };
  const name = sentence(named(node));
  const startEmpty = isFromSql(next.job, node.operator)
    ? 'start without the savepoint'
    : `start it empty with a new uid and \`${IGNORE_UNCLAIMED}\``;
  const undo = 'Undo the change, unless that state is no longer needed.';
  // A plan does not know what a file does, so this need not be an edit.
  if (
    node.operator.stateful === false &&
    before.operator.stateful !== true &&
    !showsState(old.job) &&
    !trial.isSameImport
  )
    return {
      verdict: 'unknown',
      cause: `${name} keeps no state, and the plan does not show whether it kept any in the old job.`,
      wayOut: 'Compare the two jars, or try the restore first.',
    };
  if (node.operator.stateful === false || (isKeyed(before) && !isKeyed(node)))
    return {
      verdict: 'state-lost',
      cause: `${name} ${node.operator.stateful === false ? 'no longer keeps state' : 'is no longer keyed'}, so Flink starts and never reads the state that it had.`,
      wayOut: undo,
      place,
    };
  if (hasEnumerator(node) && trial.triedIds[node.index] !== trial.entries[before.index]!.id)
    return {
      verdict: 'state-lost',
      cause: `${name} has a new id, and ${uidHashIn(next)} restores only a source's readers. Its enumerator starts afresh and hands out the same splits again, so records can repeat.`,
      wayOut: "Keep the source's old id, or give it a uid only when it may start afresh.",
      place: { node, option: 'uidHash' },
    };
  if (trial.otherRelease) return { verdict: 'unknown' };

  const [was, is] = [implementationOf(before).observedState, implementationOf(node).observedState];
  const form = was && is && compareStateForms(was, is);
  if (!form && !trial.isSameProgram && !(showsCode(old.job) && showsCode(next.job))) return unseen(trial, node);
  if (form?.type === 'refused')
    return {
      verdict: 'restore-fails',
      cause: `${name} gets the old state, and Flink refuses it. ${form.why}.`,
      wayOut: `Undo the change, rewrite the savepoint with the State Processor API, or ${startEmpty}.`,
      place,
    };
  if (form?.type === 'lost')
    return {
      verdict: 'state-lost',
      cause: `${name} starts, but without some of its state. ${form.why}.`,
      wayOut: undo,
      place,
    };
  const foreign = form?.type === 'unknown' ? { why: form.why, place } : whyForeign(trial, before, node);
  if (!foreign) return { verdict: 'restores' };
  return {
    verdict: 'unknown',
    cause: `${name} gets the old state, but may not be able to use it. ${foreign.why}.`,
    wayOut: `Try the restore first, or ${startEmpty}.`,
    place: foreign.place ?? place,
  };
}
