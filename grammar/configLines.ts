/** People indent `config` with tabs, or unevenly, and use `//`. YAML allows none of these, so each line is restated for it. */
import { indentAt, indentWidth, lineEnd, nextLineStart } from './lines.ts';
import { replacing } from './mistakes.ts';
import { nameOfSpace, ODD_SPACE } from './oddSpaces.ts';
import type { Span, SyntaxProblem, Word } from './syntax.ts';

/** `content` stands at `start` in the file. */
export interface ConfigLine {
  start: number;
  /** Two spaces a level. */
  indent: number;
  /** It goes on with the value of the line before. */
  continues: boolean;
  /** It is part of a `|` or `>` block, or a blank line within a value, so its every character counts. */
  isText?: boolean;
  content: string;
}

const QUOTED_OR_COMMENT = /(?<=^|[\s[{,:])(?:"(?:[^"\\]|\\.)*"|'[^']*')|(?<=^|\s)(?:#|\/\/|\/\*.*\*\/\s*$).*/g;
const ASSIGNMENT = /^([\w.-]+)(\s*=\s*|:(?=[^\s/]))(?=\S)/;
const CURLY_VALUE = /(?<=:\s+)[“”‘’](.*)[“”‘’]$/;
const OPENS_BLOCK = /(?::|^-)(?:\s+[&!]\S*)?$|^- /;
const OPENS_TEXT = /(?::|^-)\s+(?:[&!]\S*\s+)?[|>][1-9+-]{0,2}$/;
const KEEPS_BLANKS = /\+\d?$/;
const KEY_AND_GAP = /^[\w.\u200B-]+\s*:[\s\u200B]*/;
const IS_ENTRY = /^\S+:(?:\s|$)/;

export function readConfigLines(text: string, body: Span) {
  const lines: ConfigLine[] = [];
  const comments: Word[] = [];
  const problems: SyntaxProblem[] = [];
  const parents: number[] = [];
  let textDeeperThan = Infinity;
  let previous: { width: number; content: string } | undefined;
  let blanks: ConfigLine[] = [];
  const takeBlanks = (areText: boolean) => {
    if (areText) for (const blank of blanks) lines.push(blank);
    blanks = [];
  };
  const keepsTrailingBlanks = () => textDeeperThan < Infinity && KEEPS_BLANKS.test(previous?.content ?? '');
  for (let at = body.start; at < body.end; at = nextLineStart(text, at)) {
    const raw = text.slice(at, Math.min(lineEnd(text, at), body.end));
    const start = at + raw.length - raw.trimStart().length;
    const width = indentWidth(indentAt(raw, 0));
    let content = raw.trim();
    if (!content) {
      if (lineEnd(text, at) < body.end) blanks.push({ start, indent: 0, continues: false, isText: true, content });
      continue;
    }
    if (width > textDeeperThan) {
      takeBlanks(true);
      const indent = parents.length * 2 + width - textDeeperThan;
      lines.push({ start, indent, continues: false, isText: true, content: raw.trimStart() });
      continue;
    }
    const comment = [...content.matchAll(QUOTED_OR_COMMENT)].find((match) => /^[#/]/.test(match[0]));
    if (comment) {
      comments.push({ text: comment[0], start: start + comment.index, end: start + content.length });
      content = content.slice(0, comment.index).trimEnd();
    }
    if (!content) {
      takeBlanks(keepsTrailingBlanks());
      continue;
    }
    if (previous && OPENS_BLOCK.test(previous.content) && width > previous.width) parents.push(previous.width);
    while (parents.length && width <= parents.at(-1)!) parents.pop();
    content = mendLine(content, start, problems);
    const continues =
      previous !== undefined &&
      width > previous.width &&
      !OPENS_BLOCK.test(previous.content) &&
      !IS_ENTRY.test(content);
    takeBlanks(continues || keepsTrailingBlanks());
    lines.push({ start, indent: parents.length * 2, continues, content });
    textDeeperThan = OPENS_TEXT.test(content) ? width : Infinity;
    if (!continues) previous = { width, content };
  }
  takeBlanks(keepsTrailingBlanks());
  return { lines, comments, problems };
}

/** Reports a slip and returns the line as it was meant, at the same length where possible. */
function mendLine(content: string, start: number, problems: SyntaxProblem[]): string {
  // Within a value such a space is the value's own.
  const odd = ODD_SPACE.exec(KEY_AND_GAP.exec(content)?.[0] ?? '');
  if (odd) {
    const span = { start: start + odd.index, end: start + odd.index + 1 };
    const plain = odd[0] === '\u200B' ? '' : ' ';
    const fix = { ...replacing(span, plain), title: plain ? 'Write a plain space' : 'Remove it' };
    problems.push({
      message: `There is ${nameOfSpace(odd[0])} here, which YAML does not take for a space.`,
      span,
      fix,
    });
    return content.replace(KEY_AND_GAP, (head) => head.replace(new RegExp(ODD_SPACE, 'g'), ' '));
  }
  const assignment = ASSIGNMENT.exec(content);
  if (assignment) {
    const [whole, key, sign] = assignment as unknown as [string, string, string];
    const span = { start: start + key.length, end: start + whole.length };
    const message =
      sign === ':' ? 'YAML needs a space after the colon.' : '`config` is YAML: write `key: value`, not `key = value`.';
    problems.push({ message, span, fix: { ...replacing(span, ': '), title: `Write ${key}: …` } });
    return `${key}${': '.padEnd(sign.length)}${content.slice(whole.length)}`;
  }
  const curly = CURLY_VALUE.exec(content);
  if (!curly) return content;
  const span = { start: start + curly.index, end: start + content.length };
  const straight = JSON.stringify(curly[1]);
  problems.push({ message: 'Values take straight quotes ("), not curly ones.', span, fix: replacing(span, straight) });
  return content.slice(0, curly.index) + straight;
}
