/** Changes to a file that touch nothing but what they are asked to, for quick fixes and the panel. */
import { readConfigLines } from '../../../grammar/configLines.ts';
import { indentAt, lineBreakOf, lineEnd, lineStart, nextLineStart, startsLine } from '../../../grammar/lines.ts';
import type * as S from '../../../grammar/syntax.ts';
import { tokenize, wordOf } from '../../../grammar/tokens.ts';
import { optionNode } from './compile/program.ts';

type WithOptions = S.Step | S.JobHeader;

const insert = (at: number, text: string): S.Edit => ({ start: at, end: at, text });

export function applyEdits(text: string, edits: readonly S.Edit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

export function keepsComments({ comments }: S.SourceFile, { edits }: S.Fix): boolean {
  return edits.every(({ start, end, text }) =>
    comments.every((comment) => comment.start < start || comment.start >= end || text.includes(comment.text)),
  );
}

/** Sets options to values given as source text, in place or after the last one. */
export function setOptions(text: string, node: WithOptions, values: Record<string, string | number>): S.Edit[] {
  const edits: S.Edit[] = [];
  const added: string[] = [];
  for (const [key, value] of Object.entries(values)) {
    const option = optionNode(node, key);
    if (option?.value) edits.push({ start: option.value.start, end: option.value.end, text: String(value) });
    else if (option) edits.push(insert(option.end, ` ${value}`));
    else added.push(`${key}: ${value}`);
  }
  if (!added.length) return edits;
  const last = node.options?.named.at(-1) ?? node.options?.positional.at(-1);
  if (last) {
    const separator = startsLine(text, last.start) ? `,${lineBreakOf(text)}${indentAt(text, last.start)}` : ', ';
    return [...edits, insert(last.end, separator + added.join(separator))];
  }
  if (node.options) return [insert(node.options.start + 1, added.join(', '))];
  return [insert((node.name ?? (node.type === 'job' ? node.keyword : node.kind)).end, ` (${added.join(', ')})`)];
}

/** Removes `span`, with its line if nothing else is left there. */
function remove(text: string, { start, end }: S.Span): S.Edit {
  if (startsLine(text, start) && !text.slice(end, lineEnd(text, end)).trim())
    return { start: lineStart(text, start), end: nextLineStart(text, end), text: '' };
  if (startsLine(text, start)) while (/[ \t]/.test(text.charAt(end))) end++;
  else while (/[ \t]/.test(text.charAt(start - 1))) start--;
  return { start, end, text: '' };
}

const COMMA_AHEAD = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*,/y;

/** The comma that follows `offset`, looking past comments. */
function commaAfter(text: string, offset: number): S.Span | undefined {
  COMMA_AHEAD.lastIndex = offset;
  return COMMA_AHEAD.test(text) ? { start: COMMA_AHEAD.lastIndex - 1, end: COMMA_AHEAD.lastIndex } : undefined;
}

export function removeOption(text: string, node: WithOptions, key: string): S.Edit[] {
  const option = optionNode(node, key);
  if (!option || !node.options) return [];
  const items = [...node.options.positional, ...node.options.named];
  const around = text.slice(node.options.start, option.start) + text.slice(option.end, node.options.end);
  if (items.length === 1 && !around.includes('/')) return [remove(text, node.options)];
  const previous = items[items.indexOf(option) - 1];
  const following = commaAfter(text, option.end);
  if (following?.start === option.end) {
    const spaced = !previous && text[following.end] === ' ' && !startsLine(text, option.start);
    return [remove(text, { start: option.start, end: following.end + (spaced ? 1 : 0) })];
  }
  const comma = following ?? (previous && commaAfter(text, previous.end));
  return [remove(text, option), ...(comma ? [{ ...comma, text: '' }] : [])];
}

/** The comments above a step are about it, so the new one goes before them. */
export function insertStepBefore(text: string, step: S.Step | S.Join, source: string): S.Edit[] {
  const { pipe } = step;
  if (pipe && !startsLine(text, pipe.start)) return [insert(pipe.start, `|> ${source} `)];
  const { start } = pipe ?? step;
  if (!startsLine(text, start)) return [insert(start, `${source} |> `)];
  const above = lineStart(text, startWithComments(text, tokenize(text).comments.map(wordOf), start));
  return [insert(above, `${indentAt(text, start)}${pipe ? `|> ${source}` : `${source} |>`}${lineBreakOf(text)}`)];
}

/** Removes a step that follows a `|>`. Comments between the two stay. */
export function removeStep(text: string, step: S.Step): S.Edit[] {
  if (!step.pipe) return [];
  const apart = text.slice(step.pipe.end, step.start).trim();
  return (apart ? [step.pipe, step] : [{ start: step.pipe.start, end: step.end }]).map((span) => remove(text, span));
}

export function removeStatement(text: string, statement: S.Statement): S.Edit[] {
  return [remove(text, statement)];
}

/** Sets `job` options, adding the line if there is none. */
export function setJobOptions(text: string, syntax: S.SourceFile, values: Record<string, string | number>): S.Edit[] {
  const header = syntax.statements.find((statement) => statement.type === 'job');
  if (header) return setOptions(text, header, values);
  const options = Object.entries(values).map(([key, value]) => `${key}: ${value}`);
  const [first] = syntax.statements;
  return [
    insert(
      first ? startWithComments(text, syntax.comments, first.start) : 0,
      `job "Flink job" (${options.join(', ')})${lineBreakOf(text).repeat(2)}`,
    ),
  ];
}

/** Sets Flink keys to values given as YAML, in place or at the end of the last `config`, adding one if there is none. */
export function setConfig(text: string, syntax: S.SourceFile, values: Record<string, string | number>): S.Edit[] {
  const blocks = syntax.statements.filter((statement) => statement.type === 'config');
  const entries = blocks.flatMap((block) => block.entries);
  const edits: S.Edit[] = [];
  const added: string[] = [];
  for (const [key, value] of Object.entries(values)) {
    const entry = entries.findLast((candidate) => candidate.key === key);
    if (entry)
      edits.push({ ...entry.valueSpan, text: `${text[entry.valueSpan.start - 1] === ':' ? ' ' : ''}${value}` });
    else added.push(`${key}: ${value}`);
  }
  if (!added.length) return edits;
  const br = lineBreakOf(text);
  const lines = (indent: string) => added.map((line) => indent + line + br).join('');
  const block = blocks.at(-1);
  if (block?.closed && startsLine(text, block.body.end)) {
    const first = block.body.start + text.slice(block.body.start, block.end).search(/(?<=[\r\n][ \t]*)\S/);
    return [
      ...edits,
      insert(lineStart(text, block.body.end), lines(first < block.body.end ? indentAt(text, first) : '  ')),
    ];
  }
  const before = syntax.statements.find(
    (statement) => statement.type === 'pipeline' && statement.start > (block?.end ?? -1),
  );
  const written = `config {${br}${lines('  ')}}${br}`;
  return [
    ...edits,
    before
      ? insert(startWithComments(text, syntax.comments, before.start), written + br)
      : insert(text.length, br + written),
  ];
}

/** Where something starts together with the comment lines directly above it, which may be about it. */
function startWithComments(text: string, comments: S.Span[], start: number): number {
  for (const comment of comments.toReversed()) {
    const isAbove = comment.end <= start && nextLineStart(text, comment.end) === lineStart(text, start);
    if (isAbove && startsLine(text, comment.start)) start = comment.start;
  }
  return start;
}

/** Removes a key with its value, and the enclosing keys that it leaves empty. */
export function removeConfigEntry(text: string, syntax: S.SourceFile, entry: S.ConfigEntry): S.Edit[] {
  const { start } = entry.keySpan;
  const { end } = entry.valueSpan;
  const edits = [remove(text, { start, end: text[end] === ',' ? end + 1 : end })];
  const { body } = syntax.statements.find(
    (statement): statement is S.Config => statement.type === 'config' && statement.entries.includes(entry),
  )!;
  const { lines } = readConfigLines(text, body);
  const next = lines.find((line) => line.start > end)?.indent ?? 0;
  for (let at = lines.findIndex((line) => line.start === start); at > 0; at--) {
    const outer = lines[at - 1]!;
    if (outer.indent >= lines[at]!.indent || outer.indent < next || !/^[^:]+:$/.test(outer.content)) break;
    edits.push(remove(text, { start: outer.start, end: outer.start + outer.content.length }));
  }
  return edits;
}
