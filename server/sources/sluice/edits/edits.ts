/** Changes to a file that touch nothing but what they are asked to, for quick fixes and the panel. */
import { indentAt, lineBreakOf, lineEnd, lineStart, nextLineStart, startsLine } from '../../../../grammar/lines.ts';
import type * as S from '../../../../grammar/syntax.ts';
import { tokenize, wordOf } from '../../../../grammar/tokens.ts';
import { optionNode } from '../../../../grammar/walk.ts';

type WithOptions = S.Step | S.JobHeader;

export const insert = (at: number, text: string): S.Edit => ({ start: at, end: at, text });

export function applyEdits(text: string, edits: readonly S.Edit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

export function keepsComments({ comments }: S.SourceFile, edits: readonly S.Edit[]): boolean {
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
export function remove(text: string, { start, end }: S.Span): S.Edit {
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

/** Joins the removals that overlap, as those of neighbouring items do. */
export function joinRemovals(removals: S.Edit[]): S.Edit[] {
  const joined: S.Edit[] = [];
  for (const removal of removals.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && removal.start < last.end) last.end = Math.max(last.end, removal.end);
    else joined.push({ ...removal });
  }
  return joined;
}

export function removeOption(text: string, node: WithOptions, ...keys: string[]): S.Edit[] {
  const removed = keys.flatMap((key) => optionNode(node, key) ?? []);
  const { options } = node;
  if (!removed.length || !options) return [];
  const kept = [...options.positional, ...options.named.filter((option) => !removed.includes(option))];
  const rest = applyEdits(
    text,
    removed.map(({ start, end }) => ({ start, end, text: '' })),
  );
  const mayHoldComment = rest.slice(options.start, options.end - (text.length - rest.length)).includes('/');
  if (!kept.length && !mayHoldComment) return [remove(text, options)];
  return joinRemovals(
    removed.flatMap((option) => {
      const previous = kept.findLast((item) => item.start < option.start);
      const following = commaAfter(text, option.end);
      if (following?.start === option.end) {
        const spaced = !previous && text[following.end] === ' ' && !startsLine(text, option.start);
        return [remove(text, { start: option.start, end: following.end + (spaced ? 1 : 0) })];
      }
      const comma = following ?? (previous && commaAfter(text, previous.end));
      return [remove(text, option), ...(comma ? [{ ...comma, text: '' }] : [])];
    }),
  );
}

/** Sets some options and removes those that are `null`, with edits that do not overlap. */
export function changeOptions(text: string, node: WithOptions, values: Record<string, string | null>): S.Edit[] {
  const removed = Object.keys(values).flatMap((key) => (values[key] === null && optionNode(node, key)) || []);
  const set = Object.entries(values).flatMap(([key, value]): [string, string][] =>
    value === null ? [] : [[key, value]],
  );
  const added = set.filter(([key]) => !optionNode(node, key));
  // New options normally go after the last one, which may be on its way out. So they take the place of one that is.
  const replaced = added.length ? removed.pop() : undefined;
  const replacement = added.map(([key, value]) => `${key}: ${value}`).join(', ');
  return [
    ...setOptions(text, node, Object.fromEntries(replaced ? set.filter((entry) => !added.includes(entry)) : set)),
    ...(replaced ? [{ start: replaced.start, end: replaced.end, text: replacement }] : []),
    ...removeOption(text, node, ...removed.map((option) => option.key.text)),
  ];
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

/** Where something starts together with the comment lines directly above it, which may be about it. */
export function startWithComments(text: string, comments: S.Span[], start: number): number {
  for (const comment of comments.toReversed()) {
    const isAbove = comment.end <= start && nextLineStart(text, comment.end) === lineStart(text, start);
    if (isAbove && startsLine(text, comment.start)) start = comment.start;
  }
  return start;
}
