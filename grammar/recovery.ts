/**
 * How the parser gets past a mistake. Chevrotain's own recovery invents tokens and can drop whole rules, so instead
 * every part of a rule is optional, and what is missing or left over is reported and skipped here.
 */
import { EmbeddedActionsParser, EOF, tokenMatcher, type IToken, type TokenType } from 'chevrotain';
import { CLOSER, CLOSERS } from './layout.ts';
import { unclosed, unexpected } from './mistakes.ts';
import type { Span, SyntaxProblem } from './syntax.ts';
import { End, endOf, TOKENS, wordOf } from './tokens.ts';

export abstract class RecoveringParser extends EmbeddedActionsParser {
  protected text = '';
  protected problems: SyntaxProblem[] = [];
  /** Set by the first mistake of a statement, since later ones mostly follow from it. */
  protected muted = false;
  /** Counts muted mistakes too, so that a rule can tell whether it met one. */
  protected mistakes = 0;

  constructor(validate: boolean) {
    super(TOKENS, { maxLookahead: 1, skipValidations: !validate });
  }

  protected readonly report = (problem: SyntaxProblem): void => {
    if (!this.muted) this.problems.push(problem);
    this.muted = true;
    this.mistakes++;
  };

  /** The end of the last token that was read. */
  protected get offset(): number {
    return endOf(this.LA(0));
  }

  protected isAt(type: TokenType, ahead = 1): boolean {
    return tokenMatcher(this.LA(ahead), type);
  }

  private isAtStop(stops: TokenType[]): boolean {
    const next = this.LA(1);
    for (const stop of stops) if (tokenMatcher(next, stop)) return true;
    return next.tokenType === End || next.tokenType === EOF || CLOSERS.has(next.tokenType);
  }

  /** Skips one token, or a bracket with all that it holds. */
  protected skipOne(): void {
    let depth = 0;
    do {
      const type = this.LA(1).tokenType;
      if (CLOSER.has(type)) depth++;
      if (CLOSERS.has(type)) depth--;
      this.SKIP_TOKEN();
    } while (depth > 0);
  }

  /** Reports and skips whatever stands before one of `stops`, the enclosing bracket or the statement's end. */
  protected skipTo(expected: string, ...stops: TokenType[]): void {
    if (this.isAtStop(stops)) return;
    this.report(unexpected(wordOf(this.LA(1)), expected));
    while (!this.isAtStop(stops)) this.skipOne();
  }

  /** Reports that `expected` does not follow `after`, at whatever stands there instead. */
  protected missing(expected: string, after: IToken, ...stops: TokenType[]): void {
    if (this.isAtStop(stops))
      this.report({ message: `Expected ${expected} after \`${after.image}\`.`, span: wordOf(after) });
    else this.skipTo(expected, ...stops);
  }

  /** The span of a pair of brackets, reporting a closer that the layout pass had to put in. */
  protected bracketed(opener: IToken, closer: IToken): Span {
    if (!closer.image) this.report(unclosed(wordOf(opener), closer.startOffset));
    return { start: opener.startOffset, end: endOf(closer) };
  }
}
