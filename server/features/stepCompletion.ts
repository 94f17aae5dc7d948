/** What can follow a `|>`, and what can start a statement or an input of `union` and `connect`. */
import { JOINS, KINDS, STEPS, type Kind, type StepSpec } from '../../grammar/catalogue.ts';
import { indentAt, lineStart, startsLine } from '../../grammar/lines.ts';
import type * as S from '../../grammar/syntax.ts';
import { membersOf, type Call, type Program } from '../sources/sluice/compile/program.ts';
import { CONFIG_SNIPPETS, jobSnippet, keyedWindowSnippet, pipelineSnippets } from './snippets.ts';
import { keywords, type Suggestion } from './suggestion.ts';

/** A file with a made-up word at `at`. */
export interface Probe {
  text: string;
  syntax: S.SourceFile;
  program: Program;
  at: number;
}

const BLANK_LINE = /(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]/;

export function stepsAfter({ text, program, at }: Probe, input: Call | undefined): Suggestion[] {
  if (input?.output.type === 'ended') return [];
  const members = input ? membersOf(input) : [];
  const fits = (kind: Kind) => {
    const { category, connected }: StepSpec = STEPS[kind];
    if (category === 'source' || (members.length > 1 && !connected)) return false;
    if (members.length > 2) return kind === 'operator' || kind === 'keyBy';
    if (kind === 'reduce' || kind === 'window') return members.every((member) => member.keyed ?? member.unknown);
    return category !== 'exchange' || kind === 'keyBy' || !members[0]?.keyed;
  };
  const kinds = KINDS.filter(fits).map((label): Suggestion => ({ label, kind: 'step', doc: STEPS[label].doc }));
  const hasOwnLine = /^\s*(?:\|>\s*)?$/.test(text.slice(lineStart(text, at), at));
  const needsKey = members.length <= 2 && !members.every((member) => member.keyed);
  return [
    ...kinds,
    ...(members.length > 1 ? [] : keywords(JOINS)),
    ...(needsKey ? [keyedWindowSnippet(program, hasOwnLine ? '\n' : ' ')] : []),
  ];
}

function streamsBefore({ program, at }: Probe): { name: string; call: Call }[] {
  return [...program.definitions.values()].flatMap(({ name, target }) =>
    target.type === 'const' || target.output.type === 'ended' || target.node.end > at
      ? []
      : { name: name.text, call: target },
  );
}

function heads(streams: ReturnType<typeof streamsBefore>): Suggestion[] {
  return [
    ...streams.map(({ name, call }): Suggestion => ({
      label: name,
      kind: 'stream',
      detail: 'kind' in call ? call.kind : undefined,
    })),
    ...keywords({ source: STEPS.source.doc, ...JOINS }),
  ];
}

export function inputsOfJoin(probe: Probe): Suggestion[] {
  return heads(streamsBefore(probe).filter(({ call }) => call.output.type === 'stream'));
}

function lastCallOf({ calls, definitions }: Program, { elements }: S.Pipeline): Call | undefined {
  const last = elements.at(-1)!;
  const named = last.type === 'reference' ? definitions.get(last.name.text.normalize())?.target : undefined;
  return calls.findLast((call) => call.node === last) ?? (named?.type === 'const' ? undefined : named);
}

export function statementStarts(probe: Probe): Suggestion[] {
  const { text, syntax, program, at } = probe;
  const above = syntax.statements.findLast((statement) => statement.end <= at);
  const steps = above?.type === 'pipeline' ? stepsAfter(probe, lastCallOf(program, above)) : [];
  if (above?.type === 'pipeline' && text.endsWith('|>', above.end)) return steps;

  const streams = streamsBefore(probe);
  const plain = streams.filter(({ call }) => call.output.type === 'stream' && !call.output.keyed);
  // An indented line right below a pipeline may be its next step. It may as well start another, as Enter keeps the indent.
  const mayGoOn = above && startsLine(text, at) && indentAt(text, at) && !BLANK_LINE.test(text.slice(above.end, at));
  const piped = (mayGoOn ? steps : [])
    .filter(({ label }) => !program.definitions.has(label) && !Object.hasOwn(JOINS, label))
    .map(({ label, insert = label, ...rest }) => ({
      ...rest,
      label: `|> ${label}`,
      filter: label,
      insert: `|> ${insert}`,
    }));
  // Of equal matches the editor takes the first, so a whole word stands before the snippets that begin with it.
  return [
    ...piped.filter(({ kind }) => kind !== 'snippet'),
    ...heads(streams),
    ...(program.header ? [] : keywords({ job: "The job's name, Flink version and cluster." })),
    ...keywords({
      config: "Flink's configuration, as YAML.",
      const: 'Names a value.',
      import: 'A Java import for the bodies.',
    }),
    ...piped.filter(({ kind }) => kind === 'snippet'),
    ...(program.header ? [] : [jobSnippet()]),
    ...(syntax.statements.some(({ type }) => type === 'config') ? [] : CONFIG_SNIPPETS),
    ...pipelineSnippets(
      program,
      plain.map(({ name }) => name),
    ),
  ];
}

/** Where an operator declares no side outputs, any new name will do, so those read so far are given only `onRequest`. */
export function sideOutputs({ program, at }: Probe, name: string, onRequest: boolean): Suggestion[] {
  const owner = program.definitions.get(name.normalize())?.target;
  if (owner?.type !== 'step') return [];
  const read = program.calls.flatMap((call) =>
    onRequest && call.type === 'sideOutput' && call.inputs[0] === owner && call.node.output!.start !== at
      ? call.tag
      : [],
  );
  const tags = owner.options.outputs?.keys() ?? [...(owner.kind.startsWith('window') ? ['late'] : []), ...read];
  return [...new Set(tags)].map((label) => ({ label, kind: 'output', detail: `side output of ${name}` }));
}
