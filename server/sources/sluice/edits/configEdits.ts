/** Changes to a file's `config` blocks that touch nothing but what they are asked to. */
import { readConfigLines } from '../../../../grammar/configLines.ts';
import { indentAt, lineBreakOf, lineStart, startsLine } from '../../../../grammar/lines.ts';
import type * as S from '../../../../grammar/syntax.ts';
import { insert, joinRemovals, remove, startWithComments } from './edits.ts';

/** What YAML reads as itself without quotes, also between braces on one line. */
const PLAIN = /^(?!\/\/)-?[\w./](?:[\w./+@-]|:(?=[\w./])| (?=\w))*$/;

export const asYaml = (value: string) => (PLAIN.test(value) ? value : JSON.stringify(value));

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

/** In nested YAML only the last part of a key is written at its entry, so one that changes before that part is moved. */
export function renameConfigEntry(text: string, syntax: S.SourceFile, entry: S.ConfigEntry, to: string): S.Edit[] {
  const { key, keySpan, valueSpan } = entry;
  const written = text.slice(keySpan.start, keySpan.end).replace(/["']/g, '');
  const outer = key.slice(0, key.length - written.length);
  if (to.startsWith(outer)) return [{ ...keySpan, text: to.slice(outer.length) }];
  const value = text.slice(valueSpan.start, valueSpan.end);
  return [...removeConfigEntry(text, syntax, entry), ...setConfig(text, syntax, { [to]: value })];
}

const OPENS_MAP = /^[^:]+:$/;

/** The keys of a block that hold nothing but `removed`. */
function emptiedKeys(text: string, { body }: S.Config, removed: S.Span[]): S.Span[] {
  const emptied: S.Span[] = [];
  const { lines } = readConfigLines(text, body);
  // Backwards, so that an emptied key counts as removed for the key around it.
  for (const [index, { start, indent, content }] of [...lines.entries()].reverse()) {
    if (!OPENS_MAP.test(content) || removed.some((span) => span.start === start)) continue;
    const end = lines.findIndex((line, at) => at > index && line.indent <= indent && !line.isText);
    const inner = lines.slice(index + 1, end < 0 ? undefined : end);
    const gone = [...removed, ...emptied];
    if (inner.length && inner.every((line) => gone.some((span) => span.start <= line.start && line.start < span.end)))
      emptied.push({ start, end: start + content.length });
  }
  return emptied;
}

/** Removes keys with their values, and the enclosing keys that they leave empty. */
export function removeConfigEntry(text: string, syntax: S.SourceFile, ...entries: S.ConfigEntry[]): S.Edit[] {
  const spans = entries.map(({ keySpan: { start }, valueSpan: { end } }) => ({
    start,
    end: text[end] === ',' ? end + 1 : end,
  }));
  const emptied = syntax.statements.flatMap((statement) =>
    statement.type === 'config' && spans.length ? emptiedKeys(text, statement, spans) : [],
  );
  return joinRemovals([...spans, ...emptied].map((span) => remove(text, span)));
}
