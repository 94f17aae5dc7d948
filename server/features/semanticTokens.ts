/** What the TextMate grammar cannot know: whether a word is a step's name, a constant, a choice or a key's field. */
import { isKind, STEPS, type StepSpec } from '../../grammar/catalogue.ts';
import type { Span } from '../../grammar/syntax.ts';
import { nodesOf } from '../../grammar/walk.ts';
import type { TextAnalysis } from '../sources/sluice/analyzeText.ts';
import { usesInJava } from './names.ts';

export const TOKEN_TYPES = ['variable', 'function', 'parameter', 'enumMember', 'property'] as const;
export const TOKEN_MODIFIERS = ['declaration', 'readonly'] as const;

export interface SemanticToken extends Span {
  type: (typeof TOKEN_TYPES)[number];
  modifiers: (typeof TOKEN_MODIFIERS)[number][];
}

/** In the order of the text. */
export function semanticTokens({ syntax, program }: TextAnalysis): SemanticToken[] {
  const tokens = new Map<number, SemanticToken>();
  const add = ({ start, end }: Span, type: SemanticToken['type'], ...modifiers: SemanticToken['modifiers']) => {
    if (!tokens.has(start)) tokens.set(start, { start, end, type, modifiers });
  };
  for (const { name, target, uses } of program.definitions.values()) {
    const modifiers = target.type === 'const' ? (['readonly'] as const) : [];
    add(name, 'variable', 'declaration', ...modifiers);
    for (const use of uses) add(use, 'variable', ...modifiers);
  }
  for (const use of [...usesInJava({ syntax, program }).values()].flat()) add(use, 'variable', 'readonly');
  for (const node of nodesOf(syntax)) {
    if (node.type === 'reference' && node.output) add(node.output, 'property');
    if (node.type === 'path' && !/^(?:true|false)$/.test(node.parts[0].text))
      node.parts.forEach((part) => add(part, 'enumMember'));
    if (node.type === 'options')
      for (const { key, quoted } of node.named)
        if (!quoted && /^[\p{L}\p{N}_]+$/u.test(key.text)) add(key, 'parameter');
    if (node.type !== 'step' || !isKind(node.kind.text)) continue;
    const { category, fields }: StepSpec = STEPS[node.kind.text];
    if (category !== 'source' && category !== 'sink') add(node.kind, 'function');
    for (const value of fields ? (node.options?.positional ?? []) : [])
      if (value.type === 'path') value.parts.forEach((part) => add(part, 'property'));
  }
  return [...tokens.values()].sort((a, b) => a.start - b.start);
}
