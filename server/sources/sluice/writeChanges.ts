/** A `Change` as edits of a file. */
import { OPTIONS } from '../../../grammar/catalogue.ts';
import type { Edit, SourceFile } from '../../../grammar/syntax.ts';
import { EXCHANGE_STEP } from '../../explain/chains.ts';
import type { Change } from '../../job/change.ts';
import { spellingsOf } from '../../job/configKeys.ts';
import type { OperatorValues } from '../../job/job.ts';
import { membersOf, type Program, type StepCall } from './compile/program.ts';
import {
  insertStepBefore,
  removeConfigEntry,
  removeOption,
  removeStep,
  setConfig,
  setJobOptions,
  setOptions,
} from './edits.ts';
import { configEntriesOf, optionFor } from './locate.ts';

export interface CompiledText {
  text: string;
  syntax: SourceFile;
  program: Program;
}

/** The file has no place for a change. The message says why. */
export class CannotWrite extends Error {}

type ChangeOf<Type extends Change['type']> = Extract<Change, { type: Type }>;

const CHOICES = new Set<keyof OperatorValues>(['chaining']);

function stepNamed({ program }: CompiledText, key: string): StepCall {
  const call = program.callByKey(key);
  if (call?.type !== 'step') throw new CannotWrite('The file no longer has that step.');
  return call;
}

/** The changes to one step are written together, since each may have to open its brackets. */
function writeValues(file: CompiledText, changes: ChangeOf<'operator'>[]): Edit[] {
  const byStep = new Map<StepCall, Record<string, string>>();
  const removals: Edit[] = [];
  for (const { call, role, set } of changes) {
    const step = stepNamed(file, call);
    for (const aspect of Object.keys(set) as (keyof OperatorValues)[]) {
      const [option, value] = [optionFor(aspect, role), set[aspect]];
      if (value === null) removals.push(...removeOption(file.text, step.node, option));
      else
        byStep.set(step, { ...byStep.get(step), [option]: CHOICES.has(aspect) ? `${value}` : JSON.stringify(value) });
    }
  }
  return [...[...byStep].flatMap(([step, values]) => setOptions(file.text, step.node, values)), ...removals];
}

function writeSettings({ text, syntax, program }: CompiledText, changes: ChangeOf<'setting'>[]): Edit[] {
  const entries = configEntriesOf(syntax);
  const values: Record<string, string> = {};
  const removals: Edit[] = [];
  for (const { key, value } of changes) {
    const spellings = spellingsOf(key, program.job.version);
    if (value !== null) values[spellings.find((name) => entries.some((entry) => entry.key === name)) ?? key] = value;
    else for (const entry of entries) if (entry.key === key) removals.push(...removeConfigEntry(text, syntax, entry));
  }
  return [...setConfig(text, syntax, values), ...removals];
}

function writeExchange(file: CompiledText, { call, input: number, partitioner }: ChangeOf<'addExchange'>): Edit[] {
  const step = stepNamed(file, call);
  const exchange = EXCHANGE_STEP[partitioner];
  const [input] = step.inputs;
  if (!input || membersOf(input).length < 2) return insertStepBefore(file.text, step.node, exchange);
  // No exchange but `keyBy` can follow a `connect`, so it goes on the one input.
  if (input.type !== 'join') throw new CannotWrite('One input of a keyed `connect` has no place for an exchange.');
  const member = input.node.inputs[number - (input.inputs.length - input.node.inputs.length)];
  if (!member) return insertStepBefore(file.text, input.node, exchange);
  return [{ start: member.end, end: member.end, text: ` |> ${exchange}` }];
}

function writeTaskManagers({ text, syntax, program }: CompiledText, { count }: ChangeOf<'taskManagers'>): Edit[] {
  if (count !== null && count > OPTIONS.taskManagers.max)
    throw new CannotWrite('A file cannot state so many TaskManagers.');
  if (count !== null) return setJobOptions(text, syntax, { taskManagers: count });
  return program.header ? removeOption(text, program.header.node, 'taskManagers') : [];
}

/** Throws `CannotWrite`. */
export function writeChanges(file: CompiledText, changes: readonly Change[]): Edit[] {
  const of = <Type extends Change['type']>(type: Type) =>
    changes.filter((change): change is ChangeOf<Type> => change.type === type);
  return [
    ...of('taskManagers').flatMap((change) => writeTaskManagers(file, change)),
    ...writeSettings(file, of('setting')),
    ...writeValues(file, of('operator')),
    ...of('addExchange').flatMap((change) => writeExchange(file, change)),
    ...of('removeExchange').flatMap(({ call }) => removeStep(file.text, stepNamed(file, call).node)),
    ...of('replaceExchange').map(({ call, partitioner }) => {
      const { start, end } = stepNamed(file, call).node.kind;
      return { start, end, text: EXCHANGE_STEP[partitioner] };
    }),
  ];
}
