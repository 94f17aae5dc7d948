/**
 * Puts a made-up word at the cursor and lets the real parser say what it would be, so that broken files need no second
 * grammar. Enter accepts a suggestion, so wherever a line may end, the list holds either the very word typed or nothing.
 */
import { lineEnd, lineStart } from '../../grammar/lines.ts';
import { parse } from '../../grammar/parser.ts';
import type * as S from '../../grammar/syntax.ts';
import { nodesAt, nodesOf } from '../../grammar/walk.ts';
import type { TextAnalysis } from '../sources/sluice/analyzeText.ts';
import { compile } from '../sources/sluice/compile/compile.ts';
import { READING_RULES, RULES } from '../rules/index.ts';
import { completeConfig } from './configCompletion.ts';
import { completeOptions } from './optionCompletion.ts';
import { inputsOfJoin, sideOutputs, statementStarts, stepsAfter, type Probe } from './stepCompletion.ts';
import type { Completions, Occasion, Suggestion } from './suggestion.ts';
import { valuesOfConstant } from './valueCompletion.ts';

const MARK = 'sluiceCursor';
const NAME_PART = /[\p{L}\p{M}\p{N}_]/u;
const NEVER_SILENCED = new Set<string>(
  READING_RULES.flatMap(({ code, severity }) => (severity === 'error' ? code : [])),
);
const CODES_SO_FAR = /^(?:\/\/|#|\/\*)\s*sluice-ignore(?:-file)?:?\s+((?:[\w-]+[\s,]+)*)$/;

function wordAt(text: string, offset: number, part: RegExp): Omit<Completions, 'suggestions'> {
  let [start, wordEnd] = [offset, offset];
  while (part.test(text.charAt(start - 1))) start--;
  while (part.test(text.charAt(wordEnd))) wordEnd++;
  return { span: { start, end: offset }, wordEnd };
}

/** In `sluice-ignore`, free text may follow a code, so another code is offered only after a comma or on request. */
function codesIn(text: string, comment: S.Word, at: number, occasion: Occasion): Suggestion[] {
  const soFar = CODES_SO_FAR.exec(text.slice(comment.start, at))?.[1];
  const written: string[] = soFar?.match(/[\w-]+/g) ?? [];
  if (soFar === undefined || written.some((word) => !RULES.some(({ code }) => code === word))) return [];
  if (written.length && !/,\s*$/.test(soFar) && occasion !== 'request') return [];
  return RULES.filter(({ code }) => !written.includes(code) && !NEVER_SILENCED.has(code)).map(({ code, summary }) => ({
    label: code,
    kind: 'choice',
    doc: summary,
  }));
}

/** The parser ends a body that is still open with its line, but the lines typed after it are Java too. */
function isInOpenJava({ text, syntax }: TextAnalysis, offset: number): boolean {
  const java = nodesOf(syntax, ({ start }) => start < offset).findLast((node) => node.type === 'java');
  if (!java || java.codeStart + java.code.length < java.end) return false;
  return !/[\r\n][ \t]*\|>/.test(text.slice(java.end, offset));
}

function suggest(probe: Probe, occasion: Occasion): Suggestion[] {
  const { syntax, program, at } = probe;
  const nodes = nodesAt(syntax, at + 1);
  const node = nodes.findLast(({ type }) => ['step', 'reference', 'job', 'const'].includes(type));
  if (!node || nodes.at(-1)?.type === 'java') return [];
  if (node.type === 'const') return node.value?.start === at ? valuesOfConstant(probe) : [];
  if (node.type === 'job' || (node.type === 'step' && node.start !== at)) return completeOptions(probe, node, occasion);
  if (node.type === 'step') return stepsAfter(probe, program.calls.find((call) => call.node === node)?.inputs[0]);
  if (node.type !== 'reference') return [];
  if (node.start !== at) return sideOutputs(probe, node.name.text, occasion === 'request');
  return nodes.some(({ type }) => type === 'join') ? inputsOfJoin(probe) : statementStarts(probe);
}

/** Between quotes, a string's text is offered without them, so that typing the closing quote closes the list. */
function unquoted(suggestions: Suggestion[]): Suggestion[] {
  return suggestions.flatMap(({ label, kind }) => (label.startsWith('"') ? { label: label.slice(1, -1), kind } : []));
}

/** `byDot`: the editor asks by itself, because a dot was typed. */
export function completeAt(analysis: TextAnalysis, offset: number, byDot = false): Completions {
  const { text, syntax, plan } = analysis;
  const occasionOf = ({ start }: S.Span): Occasion => (byDot ? 'dot' : start < offset ? 'word' : 'request');
  const comment = syntax.comments.find(
    ({ start, end, text }) => start < offset && offset <= end - (text.startsWith('/*') && text.endsWith('*/') ? 1 : 0),
  );
  if (comment) {
    const word = wordAt(text, offset, /[\w-]/);
    const isReason = text[word.span.start] === '-' || byDot;
    return { ...word, suggestions: isReason ? [] : codesIn(text, comment, word.span.start, occasionOf(word.span)) };
  }

  const word = wordAt(text, offset, NAME_PART);
  const nothing = { ...word, suggestions: [] };
  if (!plan || isInOpenJava(analysis, offset)) return nothing;
  const config = syntax.statements.findLast((statement) => statement.start < offset);
  if (config?.type === 'config' && config.body.start <= offset) {
    // A block that is still open also holds the indented line that is begun below it.
    const isBelow = !config.closed && !text.slice(config.end, offset).trim() && lineStart(text, offset) < offset;
    const key = wordAt(text, offset, /[\w.-]/);
    if (offset <= config.body.end || isBelow)
      return { ...key, suggestions: completeConfig(analysis, config, key.span) };
  }

  const string = nodesAt(syntax, offset).find(({ type, start, end }) => {
    const isOpen = end === lineEnd(text, end) && (end === start + 1 || text[end - 1] !== '"');
    return type === 'string' && start < offset && (offset < end || isOpen);
  });
  if (!string && /\d/.test(text.slice(word.span.start, offset).charAt(0))) return nothing;
  const { start, end } = string ?? word.span;
  // What stands after the cursor is a word of its own, which the user is typing in front of.
  const marked = `${text.slice(0, start)}${MARK} ${text.slice(end)}`;
  const tree = parse(marked);
  const probe = { text: marked, syntax: tree, program: compile(marked, tree), at: start };
  if (!string) return { ...word, suggestions: suggest(probe, occasionOf(word.span)) };
  return {
    span: { start: start + 1, end: offset },
    wordEnd: text[end - 1] === '"' ? Math.max(offset, end - 1) : offset,
    suggestions: unquoted(suggest(probe, 'word')),
  };
}
