/** Go to definition, references and rename, for steps, constants and side outputs. */
import { RESERVED } from '../../grammar/catalogue.ts';
import { parse } from '../../grammar/parser.ts';
import type * as S from '../../grammar/syntax.ts';
import { touches, type Edit, type Word } from '../../grammar/syntax.ts';
import { NAME } from '../../grammar/tokens.ts';
import { nodesOf, optionNode } from '../../grammar/walk.ts';
import type { TextAnalysis } from '../sources/sluice/analyzeText.ts';
import { compile } from '../sources/sluice/compile/compile.ts';
import type { Definition, Program } from '../sources/sluice/compile/program.ts';
import { applyEdits } from '../sources/sluice/edits/edits.ts';
import { resolved } from '../sources/sluice/compile/constants.ts';
import { KEYWORDS } from '../text/javaText.ts';
import { code } from '../text/wording.ts';
import { freeUses } from './javaNames.ts';

type Compiled = Pick<TextAnalysis, 'syntax' | 'program'>;

export interface NamedSymbol {
  /** The occurrence at the cursor. */
  word: Word;
  /** Unset for a side output that is not declared. */
  declaration?: Word;
  /** In the order of the text. */
  uses: Word[];
  /** Unset for a side output. */
  definition?: Definition;
  /** For a side output: the name of its operator, and the other side outputs that this declares or is read for. */
  output?: { owner?: Word; siblings: Word[] };
}

/** Export makes a field of a constant that Java has a literal for, so every body sees it, above or below. */
function isSeenByJava(program: Program, { target }: Definition): boolean {
  const value = target.type === 'const' ? resolved(program, target.value) : undefined;
  if (value?.type === 'path') return /^(?:true|false)$/.test(value.parts[0].text);
  return value?.type === 'string' || value?.type === 'number' || value?.type === 'duration';
}

/** The uses of constants in Java, which the compiler does not read. */
export function usesInJava({ syntax, program }: Compiled): Map<Definition, Word[]> {
  const seen = [...program.definitions.values()].filter((definition) => isSeenByJava(program, definition));
  const uses = new Map(seen.map((definition): [Definition, Word[]] => [definition, []]));
  const byName = new Map([...uses].map(([{ name }, words]) => [name.text, words]));
  for (const node of seen.length ? nodesOf(syntax) : []) {
    if (node.type !== 'java') continue;
    for (const { text, start, end } of freeUses(node.code, byName))
      byName.get(text)?.push({ text, start: node.codeStart + start, end: node.codeStart + end });
  }
  return uses;
}

/** What `outputs` is set to, also through a constant, which several operators may share. */
function outputsOf(program: Program, step: S.Step): S.Options | undefined {
  const outputs = resolved(program, optionNode(step, 'outputs')?.value);
  return outputs?.type === 'options' ? outputs : undefined;
}

/** It goes by the syntax, so that the side outputs of a step with a mistake are found too. */
function sideOutputAt({ syntax, program }: Compiled, offset: number): NamedSymbol | undefined {
  const groups = new Map<S.Options | S.Step, { owner?: Word; keys: Word[]; reads: Word[] }>();
  const groupOf = (step: S.Step) => {
    const outputs = outputsOf(program, step);
    const keys = outputs?.named.map(({ key }) => key) ?? [];
    const group = groups.get(outputs ?? step) ?? { owner: step.name, keys, reads: [] };
    groups.set(outputs ?? step, group);
    return group;
  };
  for (const node of nodesOf(syntax)) {
    if (node.type === 'step' && optionNode(node, 'outputs')) groupOf(node);
    if (node.type !== 'reference' || !node.output) continue;
    const owner = program.definitions.get(node.name.text.normalize())?.target;
    if (owner && owner.type !== 'const' && owner.node.type === 'step') groupOf(owner.node).reads.push(node.output);
  }
  for (const { owner, keys, reads } of groups.values()) {
    const word = [...keys, ...reads].find((candidate) => touches(candidate, offset));
    if (!word) continue;
    const isSame = ({ text }: Word) => text === word.text;
    const siblings = [...keys, ...reads].filter((other) => !isSame(other));
    const declaration = keys.includes(word) ? word : keys.find(isSame);
    // Of two equal keys, the reads stay with the first, so that renaming the second mends the file.
    const uses = declaration === keys.find(isSame) ? reads.filter(isSame) : [];
    return { word, declaration, uses, output: { owner, siblings } };
  }
  return undefined;
}

export function symbolAt(compiled: Compiled, offset: number): NamedSymbol | undefined {
  const inJava = usesInJava(compiled);
  for (const definition of compiled.program.definitions.values()) {
    const uses = [...definition.uses, ...(inJava.get(definition) ?? [])];
    const word = [definition.name, ...uses].find((candidate) => touches(candidate, offset));
    if (word) return { word, declaration: definition.name, uses: uses.sort((a, b) => a.start - b.start), definition };
  }
  return sideOutputAt(compiled, offset);
}

/** An undeclared side output is named in Java too, where a rename cannot follow. */
export function renameableAt(
  analysis: TextAnalysis,
  offset: number,
): (NamedSymbol & { declaration: Word }) | undefined {
  const symbol = symbolAt(analysis, offset);
  return symbol?.declaration && { ...symbol, declaration: symbol.declaration };
}

const countUses = ({ definitions }: Program) =>
  [...definitions.values()].reduce((sum, { uses }) => sum + uses.length, 0);

/** A name can clash with a connector or a choice, which only compiling shows. It may mend an unknown name, though. */
function keepsMeaning(before: Program, after: Program): boolean {
  const mended = before.problems.length - after.problems.length;
  const gained = countUses(after) - countUses(before);
  return mended >= 0 && gained >= 0 && gained <= mended;
}

/** Why the bodies would mean something else: the new name is not Java, or one of their own variables has it. */
function clashInJava(before: Compiled, after: Compiled, definition: Definition, name: string): string | undefined {
  const old = usesInJava(before).get(definition)?.length ?? 0;
  const renamed = after.program.definitions.get(name.normalize());
  const now = (renamed && usesInJava(after).get(renamed)?.length) ?? 0;
  if (now > old) return `A Java body already uses ${code(name)} for something else.`;
  if (now === old) return undefined;
  return KEYWORDS.has(name)
    ? `${code(name)} is a keyword of Java, and a body uses this constant.`
    : `A Java body that uses this constant has a variable ${code(name)} of its own.`;
}

export function rename(analysis: TextAnalysis, offset: number, name: string): { edits: Edit[] } | { refusal: string } {
  const { text, program } = analysis;
  const symbol = renameableAt(analysis, offset);
  if (!symbol) return { refusal: 'Only the name of a step, a constant or a declared side output can be renamed.' };
  if (NAME.exec(name)?.[0] !== name)
    return { refusal: 'A name is letters, digits and _, and does not start with a digit.' };
  const { definition, output } = symbol;
  if (definition && RESERVED.has(name)) return { refusal: `${code(name)} is a reserved word.` };
  if (definition && (program.definitions.get(name.normalize()) ?? definition) !== definition)
    return { refusal: `The name ${code(name)} is already taken.` };
  if (output?.siblings.some((sibling) => sibling.text.normalize() === name.normalize()))
    return { refusal: `The operator already has a side output ${code(name)}.` };

  const edits = [symbol.declaration, ...symbol.uses].map(({ start, end }) => ({ start, end, text: name }));
  const renamed = applyEdits(text, edits);
  const syntax = parse(renamed);
  const after = { syntax, program: compile(renamed, syntax) };
  if (!keepsMeaning(program, after.program)) return { refusal: `${code(name)} already means something else here.` };
  const refusal = definition && clashInJava(analysis, after, definition, name);
  return refusal ? { refusal } : { edits };
}
