/** A fix that would write a literal over a constant's use can change the constant instead. */
import type { Edit, SourceFile, Span } from '../../../grammar/syntax.ts';
import { nodesOf } from '../../../grammar/walk.ts';
import type { Definition, Program } from './compile/program.ts';
import { wordIn } from './compile/values.ts';
import { listed } from '../../text/wording.ts';

export interface ConstantEdits {
  edits: Edit[];
  names: string[];
  /** The constants have uses that the first edits left alone, and which now change too. */
  reachesFurther: boolean;
}

/** The constant that holds the value, behind any that only name another. */
function holderOf({ definitions }: Program, constant: Definition): { chain: Definition[]; value?: Span } {
  const chain = [constant];
  for (const { target } of chain) {
    const value = target.type === 'const' ? target.value : undefined;
    const next = definitions.get(wordIn(value)?.text.normalize() ?? '');
    if (!next || chain.includes(next)) return { chain, value };
    chain.push(next);
  }
  return { chain };
}

/** Unset if `edits` replace no constant, or give one constant two values. */
export function throughConstants(syntax: SourceFile, program: Program, edits: Edit[]): ConstantEdits | undefined {
  const usedAt = new Map<string, Definition>();
  const keyOf = ({ start, end }: Span) => `${start}-${end}`;
  for (const definition of program.definitions.values())
    if (definition.target.type === 'const') for (const use of definition.uses) usedAt.set(keyOf(use), definition);

  const kept: Edit[] = [];
  const moved = new Map<Span, Edit>();
  const changed = new Set<Definition>();
  const covered = new Set<string>();
  for (const edit of edits) {
    const constant = edit.text ? usedAt.get(keyOf(edit)) : undefined;
    const { chain, value } = constant ? holderOf(program, constant) : { chain: [] };
    if (!value) {
      kept.push(edit);
      continue;
    }
    if ((moved.get(value) ?? edit).text !== edit.text) return undefined;
    moved.set(value, { start: value.start, end: value.end, text: edit.text });
    covered.add(keyOf(edit));
    for (const link of chain) {
      changed.add(link);
      if (link.target.type === 'const' && link.target.value) covered.add(keyOf(link.target.value));
    }
  }
  if (!moved.size) return undefined;
  const wordsInJava = new Set(
    nodesOf(syntax).flatMap((node) => (node.type === 'java' ? (node.code.match(/[\p{L}\p{N}_]+/gu) ?? []) : [])),
  );
  return {
    edits: [...kept, ...moved.values()],
    names: [...changed].map(({ name }) => name.text),
    reachesFurther: [...changed].some(
      ({ name, uses }) => wordsInJava.has(name.text) || uses.some((use) => !covered.has(keyOf(use))),
    ),
  };
}

export interface Way {
  edits: Edit[];
  /** Words for the fix's title, where a constant is involved. */
  how?: string;
}

/** `exact` has the effect of `edits`. `wider` changes a constant that is also used elsewhere. */
export function waysToWrite(
  syntax: SourceFile,
  program: Program,
  edits: Edit[],
): { exact: Way; wider?: Required<Way> } {
  const through = throughConstants(syntax, program, edits);
  if (!through) return { exact: { edits } };
  const constants = `the constant${through.names.length > 1 ? 's' : ''} ${listed(through.names)}`;
  if (!through.reachesFurther) return { exact: { edits: through.edits, how: `by changing ${constants}` } };
  return {
    exact: { edits, how: `in place of ${constants}` },
    wider: { edits: through.edits, how: `by changing ${constants} for all uses` },
  };
}
