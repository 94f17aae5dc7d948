/** Where a subject stands in a file. */
import type { SourceFile, Span } from '../../../grammar/syntax.ts';
import { TRANSACTION_TIMEOUT } from '../../flink/kafka.ts';
import type { Operator } from '../../job/job.ts';
import type { Aspect, Subject } from '../../job/subject.ts';
import { placeOf, type Program } from './compile/program.ts';
import { configEntriesOf, entryOf, optionNode } from '../../../grammar/walk.ts';

/** The option that sets an aspect of an operator. A sink's two operators share one step. */
export const optionFor = (aspect: Aspect, role?: Operator['role']) =>
  aspect === 'uidHash' && role === 'committer' ? 'committerUidHash' : aspect;

/** Unset where the file does not have it, as with a setting that was given from outside. */
export function spanOfSubject(syntax: SourceFile, program: Program, subject: Subject): Span | undefined {
  if (subject.type === 'job') {
    const last = program.calls.at(-1);
    if (subject.aspect === 'end') return last && placeOf(last);
    const header = program.header?.node;
    const option = subject.aspect === 'version' ? 'flink' : subject.aspect;
    return header && ((option && optionNode(header, option)) ?? header.keyword);
  }
  if (subject.type === 'setting') {
    const standIn = subject.shownAt === undefined ? undefined : program.callByKey(subject.shownAt);
    if (standIn) return placeOf(standIn);
    const entry = entryOf(configEntriesOf(syntax), subject.key);
    if (!entry || (subject.origin ?? 'job') !== 'job') return undefined;
    const { keySpan, valueSpan } = entry;
    return { key: keySpan, value: valueSpan, both: { start: keySpan.start, end: valueSpan.end } }[
      subject.part ?? 'both'
    ];
  }
  const call = program.callByKey(subject.call);
  if (call?.type !== 'step' || subject.type === 'sideOutput' || !subject.aspect) return call && placeOf(call);
  const { aspect } = subject;
  if (aspect === 'partitioner') return call.node.kind;
  if (aspect === 'transactionTimeout')
    return call.node.options?.named.findLast(({ key }) => key.text === TRANSACTION_TIMEOUT) ?? placeOf(call);
  // A list of keys can fill many lines, so only the option's name is marked.
  if (aspect === 'keys' || aspect === 'cardinality') return optionNode(call.node, aspect)?.key ?? placeOf(call);
  return optionNode(call.node, optionFor(aspect, 'role' in subject ? subject.role : undefined)) ?? placeOf(call);
}
