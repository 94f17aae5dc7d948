/** What can stand between a step's brackets. */
import { isKind, JOB, OPTIONS, optionsOf, STEPS, type OptionName, type Signature } from '../../grammar/catalogue.ts';
import type * as S from '../../grammar/syntax.ts';
import type { StepCall } from '../sources/sluice/compile/program.ts';
import { hasCommitter, isNonParallel } from '../sources/sluice/compile/transformations.ts';
import type { Probe } from './stepCompletion.ts';
import type { Occasion, Suggestion } from './suggestion.ts';
import { valuesOfOption } from './valueCompletion.ts';

/** They record what a real job showed, so nobody has a reason to type them. */
const isWrittenByImport = (name: OptionName) => name === 'imported' || OPTIONS[name].doc.includes('Written by import');

/** The catalogue lists options by kind and variant. These depend on the rest of the step. */
function canTake(call: StepCall, name: OptionName): boolean {
  const { kind, variant, options } = call;
  switch (name) {
    case 'parallelism':
      return !isNonParallel(call);
    case 'maxParallelism':
      return kind === 'source' || !isNonParallel(call);
    case 'nonParallel':
      return !isNonParallel(call) && (options.parallelism ?? 1) === 1;
    case 'committerUidHash':
      return hasCommitter(call);
    case 'committer':
      return !options.legacy;
    case 'legacy':
      return variant === 'custom' && !options.committer;
    case 'bounded':
    case 'partitions':
      return variant !== 'socket';
    case 'returns':
      return kind !== 'sink';
    default:
      return true;
  }
}

export function completeOptions(probe: Probe, node: S.Step | S.JobHeader, occasion: Occasion): Suggestion[] {
  const { program, at } = probe;
  const written = node.options;
  const kind = node.type === 'step' ? node.kind.text : '';
  const signature: Signature | undefined = node.type === 'job' ? JOB : isKind(kind) ? STEPS[kind] : undefined;
  if (!written || !signature || (node.type === 'step' && node.block)) return [];
  const call = program.calls.find((other): other is StepCall => other.node === node && other.type === 'step');
  const names = optionsOf(signature, call?.variant);

  const valued = written.named.find(({ value }) => value?.start === at);
  const name = names.find((candidate) => candidate === valued?.key.text);
  if (name) return valuesOfOption(probe, name, call, occasion);
  if (occasion === 'dot') return [];

  const isKey = written.named.some(({ key }) => key.start === at);
  if (!isKey && !written.positional.some((value) => value.start === at)) return [];
  const followsNamed = written.named.some((option) => option.start < at);
  // The fields of a key are new names.
  if (signature.fields && !isKey && !followsNamed && occasion !== 'request') return [];
  const isFirst = written.positional[0]?.start === at && !followsNamed;
  const variants = Object.entries((isFirst && signature.variants) || {});
  const options = names
    .filter((candidate) => !written.named.some(({ key }) => key.text === candidate))
    .filter((candidate) => !isWrittenByImport(candidate) && (!call || canTake(call, candidate)))
    .map((label): Suggestion => ({
      label,
      kind: 'option',
      insert: isKey ? label : `${label}: `,
      doc: OPTIONS[label].doc,
      leadsOn: !isKey && valuesOfOption(probe, label, call, 'request').length > 0,
    }));
  return [...variants.map(([label, { doc }]): Suggestion => ({ label, kind: 'choice', doc })), ...options];
}
