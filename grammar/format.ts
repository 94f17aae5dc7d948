/**
 * Sets spacing and indentation, and leaves the breaking of lines to the author. It works on tokens, so it cannot drop
 * one or a comment. A statement with a syntax error stays as it is.
 */
import type { IToken } from 'chevrotain';
import { readConfigLines } from './configLines.ts';
import { CLOSER, CLOSERS, layOut } from './layout.ts';
import { hasLineBreak, indentAt, lineBreakOf, lineEnd, nextLineStart } from './lines.ts';
import { parse } from './parser.ts';
import type { Span } from './syntax.ts';
import * as T from './tokens.ts';

const STEP = 2;
const TIGHT_AFTER = new Set([T.LParen, T.LSquare, T.Dot]);
const TIGHT_BEFORE = new Set([T.RParen, T.RSquare, T.Comma, T.Colon, T.Dot]);
const CALL_LIKE = new Set(['keyBy', 'union', 'connect']);

const spaces = (width: number) => ' '.repeat(width);

function formatConfig(text: string, token: IToken): string {
  const body = { start: token.startOffset + token.image.indexOf('{') + 1, end: T.endOf(token) - 1 };
  if (!hasLineBreak(text, body.start, body.end))
    return `config { ${text.slice(body.start, body.end).trim()} }`.replace('{  }', '{}');
  const { lines } = readConfigLines(text, body);
  let result = 'config {';
  let next = 0;
  let blank = false;
  for (let at = body.start; at < body.end; at = nextLineStart(text, at)) {
    const end = Math.min(lineEnd(text, at), body.end);
    const content = text.slice(at, end).trim();
    // A comment takes the indentation of the entry below it.
    const line = lines[next];
    const isHere = line !== undefined && line.start <= end;
    if (isHere) next++;
    if (isHere && line.isText) {
      result += `\n${line.content && spaces(STEP + line.indent)}${line.content}`;
      blank = false;
      continue;
    }
    const indent = STEP + (line?.indent ?? 0) + (line?.continues ? STEP : 0);
    const isTrailingComment = at === body.start && next === 0;
    if (content) result += isTrailingComment ? ` ${content}` : `${blank ? '\n' : ''}\n${spaces(indent)}${content}`;
    blank = !content && result.includes('\n');
  }
  return `${result}\n}`;
}

function imageOf(text: string, token: IToken): string {
  if (token.tokenType === T.Config) return formatConfig(text, token);
  return token.tokenType === T.Import ? token.image.replace(/\s+/g, ' ').replace(' ;', ';') : token.image.trimEnd();
}

class Printer {
  output = '';
  private previous: IToken | undefined;
  private indent = 0;
  /** The indentation of the line on which each open bracket, and the step within it, began. */
  private levels = [{ outer: -STEP, step: 0 }];
  private startsStatement = true;

  constructor(private readonly text: string) {}

  private breaksBefore(start: number): number {
    return this.previous ? (this.text.slice(T.endOf(this.previous), start).match(/\r\n?|\n/g)?.length ?? 0) : 0;
  }

  private indentOf(token: IToken | undefined): number {
    const { outer, step } = this.levels.at(-1)!;
    if (!token || this.startsStatement) return 0;
    if (CLOSERS.has(token.tokenType)) return outer;
    if (token.tokenType === T.Pipe || this.previous?.tokenType === T.Pipe) return outer + 2 * STEP;
    return this.levels.length === 1 ? step + STEP : outer + STEP;
  }

  private write(token: IToken, indent: number, breaks: number, tight: boolean): void {
    if (breaks || !this.previous) this.indent = indent;
    if (breaks) this.output += '\n'.repeat(Math.min(2, breaks)) + spaces(indent);
    else if (this.previous && !tight) this.output += ' ';
    this.output += imageOf(this.text, token);
    this.previous = token;
  }

  comment(comment: IToken, next: IToken | undefined): void {
    const indent = this.indentOf(next) + (next && CLOSERS.has(next.tokenType) ? STEP : 0);
    this.write(comment, indent, this.breaksBefore(comment.startOffset), false);
  }

  /** `next` is the following token unless a comment comes first. */
  token(token: IToken, next: IToken | undefined): void {
    const type = token.tokenType;
    const before = this.previous?.tokenType;
    let breaks = this.breaksBefore(token.startOffset);
    // A `|>` at the end of a line moves to the start of the next.
    if (type === T.Pipe && next && !breaks && hasLineBreak(this.text, token.startOffset, next.startOffset)) breaks = 1;
    if (before === T.Pipe) breaks = 0;
    const isCall = type === T.LParen && CALL_LIKE.has(this.previous?.image ?? '');
    const tight = isCall || TIGHT_BEFORE.has(type) || (before !== undefined && TIGHT_AFTER.has(before));
    this.write(token, this.indentOf(token), breaks, tight);
    this.startsStatement = false;
    if (type === T.Pipe) this.levels.at(-1)!.step = this.indent;
    if (CLOSER.has(type)) this.levels.push({ outer: this.indent, step: this.indent });
    if (CLOSERS.has(type)) this.levels.pop();
  }

  endStatement(): void {
    this.levels = [{ outer: -STEP, step: 0 }];
    this.startsStatement = true;
  }

  verbatim(first: IToken, last: IToken): void {
    const breaks = Math.min(2, this.breaksBefore(first.startOffset));
    const indent = indentAt(this.text, first.startOffset);
    this.output += breaks || !this.previous ? '\n'.repeat(breaks) + indent : ' ';
    this.output += this.text.slice(first.startOffset, T.endOf(last));
    this.previous = last;
  }
}

function* statementsOf(tokens: IToken[]): Generator<IToken[]> {
  let first = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.tokenType !== T.End) continue;
    if (index > first) yield tokens.slice(first, index);
    first = index + 1;
  }
}

export function format(text: string): string {
  const { tokens, comments } = T.tokenize(text);
  const layout = layOut(text, tokens);
  if ('tooDeep' in layout) return text;
  const problems: Span[] = parse(text)
    .problems.map((problem) => problem.span)
    .sort((a, b) => b.start - a.start);
  const printer = new Printer(text);
  comments.reverse();
  const commentBefore = (offset: number) => (comments.at(-1)?.startOffset ?? Infinity) < offset;

  for (const statement of statementsOf(layout.tokens)) {
    const end = T.endOf(statement.at(-1)!);
    const isBroken = (problems.at(-1)?.start ?? Infinity) < end;
    for (const [index, token] of (isBroken ? statement.slice(0, 1) : statement).entries()) {
      while (commentBefore(token.startOffset)) printer.comment(comments.pop()!, token);
      const next = statement[index + 1];
      if (isBroken) printer.verbatim(token, statement.at(-1)!);
      else printer.token(token, next && !commentBefore(next.startOffset) ? next : undefined);
    }
    while (commentBefore(end)) comments.pop();
    while ((problems.at(-1)?.start ?? Infinity) < end) problems.pop();
    printer.endStatement();
  }
  for (const comment of comments.reverse()) printer.comment(comment, undefined);
  const body = printer.output && `${printer.output}\n`.replace(/\r\n?|\n/g, lineBreakOf(text));
  return (text.startsWith('\uFEFF') ? '\uFEFF' : '') + body;
}
