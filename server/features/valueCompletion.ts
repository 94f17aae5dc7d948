/** The values of options and constants. */
import { OPTIONS, STEPS, type OptionName, type OptionSpec, type StepSpec } from '../../grammar/catalogue.ts';
import type * as S from '../../grammar/syntax.ts';
import type { StepCall } from '../sources/sluice/compile/program.ts';
import { optionNode } from '../../grammar/walk.ts';
import { Scope } from '../sources/sluice/compile/scope.ts';
import { ValueReader } from '../sources/sluice/compile/values.ts';
import { SUPPORTED_VERSIONS } from '../job/versions.ts';
import { resolved } from '../sources/sluice/compile/constants.ts';
import { constantShower } from './constantText.ts';
import type { Probe } from './stepCompletion.ts';
import { choices, type Occasion, type Suggestion } from './suggestion.ts';

const MOST_EXAMPLES = 8;

/** No typed character matches it, so the list drops the example at the first key, and `2` never becomes `20`. */
const MATCHES_NOTHING = ' ';

function constantsBefore(probe: Probe, fits: (value: S.Value) => boolean): Suggestion[] {
  const { program, at } = probe;
  const constants = [...program.definitions.values()].flatMap(({ name, target }) => {
    const value = target.type === 'const' && target.end < at ? resolved(program, target.value) : undefined;
    return value && fits(value) ? { name, value } : [];
  });
  const show = constantShower(probe);
  return constants.map(({ name, value }) => ({ label: name.text, kind: 'constant', detail: show(value) }));
}

/** A string is matched without its quotes, so typing the opening one closes the list, and the closing one finds none. */
function choicesFor({ program }: Probe, name: OptionName): Suggestion[] {
  const spec: OptionSpec = OPTIONS[name];
  const quoted = (text: string, filter = text): Suggestion => ({ label: JSON.stringify(text), kind: 'choice', filter });
  if (spec.type === 'choice') return choices(spec.choices);
  if (spec.type === 'boolean') return choices(['true', 'false']);
  if (spec.type === 'version') return SUPPORTED_VERSIONS.map((version) => quoted(version, MATCHES_NOTHING)).reverse();
  if (name !== 'slotSharingGroup' && name !== 'coLocationGroup') return [];
  const used = program.calls.flatMap((call) => (call.type === 'step' ? (call.options[name] ?? []) : []));
  return [...new Set(name === 'slotSharingGroup' ? [...used, 'default'] : used)].map((group) => quoted(group));
}

/** Numbers and durations that the job already has for this option, the nearest above first, each with where it is from. */
function examplesFor({ text, program, at }: Probe, name: OptionName, call: StepCall | undefined): Suggestion[] {
  const examples = new Map<string, string>();
  const add = (value: string | number | undefined, detail: string) => {
    if (value !== undefined && !examples.has(String(value)) && examples.size < MOST_EXAMPLES)
      examples.set(String(value), detail);
  };
  if (name === 'parallelism') {
    const partitions = call?.options.partitions;
    if (typeof partitions === 'number') add(partitions, 'one subtask for each partition');
    add(program.job.config['parallelism.default'], 'parallelism.default');
  }
  const steps = program.calls.filter((other) => other.type === 'step');
  const above = steps.filter(({ node }) => node.start < at);
  for (const { node, options } of [...above.toReversed(), ...steps.slice(above.length)]) {
    const value = options[name] === undefined ? undefined : optionNode(node, name)?.value;
    if (value?.type === 'number' || value?.type === 'duration')
      add(text.slice(value.start, value.end), `as for ${(node.name ?? node.kind).text}`);
  }
  if (name === 'parallelism') add(1, 'a single subtask');
  return [...examples].map(([label, detail]) => ({ label, kind: 'example', detail, filter: MATCHES_NOTHING }));
}

export function valuesOfOption(
  probe: Probe,
  name: OptionName,
  call: StepCall | undefined,
  occasion: Occasion,
): Suggestion[] {
  const reader = new ValueReader(probe.text, new Scope());
  return [
    ...choicesFor(probe, name),
    ...constantsBefore(probe, (value) => reader.read(name, OPTIONS[name], value) !== undefined),
    ...(occasion === 'word' ? [] : examplesFor(probe, name, call)),
  ];
}

/** A constant may stand for another, or for any option's choice. */
export function valuesOfConstant(probe: Probe): Suggestion[] {
  const words = new Set([
    ...Object.values<OptionSpec>(OPTIONS).flatMap((spec) => (spec.type === 'choice' ? spec.choices : [])),
    ...Object.values<StepSpec>(STEPS).flatMap((spec) => Object.keys(spec.variants ?? {})),
  ]);
  return [
    ...constantsBefore(probe, () => true),
    ...choices([...words].filter((word) => !probe.program.definitions.has(word))),
  ];
}
