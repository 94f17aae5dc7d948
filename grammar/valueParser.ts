/** The rules for values and options. */
import type { IOrAlt, IToken, ParserMethod } from 'chevrotain';
import { readJava, readNumeral, readString } from './literals.ts';
import { wrongSymbol } from './mistakes.ts';
import { RecoveringParser } from './recovery.ts';
import type * as S from './syntax.ts';
import * as T from './tokens.ts';
import { endOf, wordOf } from './tokens.ts';

const VALUE_START = [T.Numeral, T.AnyString, T.Name, T.Java, T.LSquare, T.LParen];

export abstract class ValueParser extends RecoveringParser {
  /** Made once, as Chevrotain advises, and not again for every value in a file. */
  private readonly kindsOfValue: IOrAlt<S.Value>[] = [
    { ALT: () => this.SUBRULE(this.numeral) },
    { ALT: () => this.SUBRULE(this.string) },
    { ALT: () => this.SUBRULE(this.path) },
    { ALT: () => this.SUBRULE(this.java) },
    { ALT: () => this.SUBRULE(this.list) },
    { ALT: () => this.SUBRULE(this.options) },
  ];

  protected readonly value: ParserMethod<[], S.Value> = this.RULE('value', () => this.OR(this.kindsOfValue));

  private readonly numeral = this.RULE('numeral', () => {
    const token = this.CONSUME(T.Numeral);
    return this.ACTION(() => readNumeral(token, this.report));
  });

  protected readonly string = this.RULE('string', () => {
    const token = this.CONSUME(T.AnyString);
    return this.ACTION(() => readString(token, this.report));
  });

  protected readonly java = this.RULE('java', () => {
    const token = this.CONSUME(T.Java);
    return this.ACTION(() => readJava(token, this.report));
  });

  private readonly path = this.RULE('path', (): S.PathValue => {
    const parts: S.PathValue['parts'] = [wordOf(this.CONSUME(T.Name))];
    this.MANY(() => {
      const dot = this.CONSUME(T.Dot);
      const part = this.OPTION(() => this.CONSUME2(T.Name));
      this.ACTION(() => (part ? parts.push(wordOf(part)) : this.missing('a name', dot, T.Comma)));
    });
    return this.ACTION(() => ({ type: 'path', parts, start: parts[0].start, end: this.offset }));
  });

  private readonly list: ParserMethod<[], S.ListValue> = this.RULE('list', (): S.ListValue => {
    const items: S.Value[] = [];
    const opener = this.CONSUME(T.LSquare);
    this.ACTION(() => this.skipTo('a value', ...VALUE_START));
    this.MANY(() => {
      items.push(this.SUBRULE(this.value));
      this.SUBRULE(this.separator, { ARGS: ['a value', VALUE_START] });
    });
    const closer = this.CONSUME(T.RSquare);
    return this.ACTION(() => ({ type: 'list', items, ...this.bracketed(opener, closer) }));
  });

  protected readonly options: ParserMethod<[], S.Options> = this.RULE('options', (): S.Options => {
    const positional: S.Value[] = [];
    const named: S.Option[] = [];
    const opener = this.CONSUME(T.LParen);
    this.ACTION(() => this.skipTo('an option', ...VALUE_START));
    this.MANY(() => {
      const first = this.SUBRULE(this.value);
      const option = this.OPTION(() => {
        const colon = this.CONSUME(T.AnyColon);
        const value = this.OPTION2({ GATE: () => !this.isAt(T.AnyColon, 2), DEF: () => this.SUBRULE2(this.value) });
        return this.ACTION(() => this.namedOption(first, colon, value));
      });
      this.ACTION(() => {
        if (option) return named.push(option);
        if (named.length)
          this.report({ message: 'After a named option, every option needs a name: `name: value`.', span: first });
        return positional.push(first);
      });
      this.SUBRULE(this.separator, { ARGS: ['an option', VALUE_START] });
    });
    const closer = this.CONSUME(T.RParen);
    return this.ACTION(() => ({ type: 'options', positional, named, ...this.bracketed(opener, closer) }));
  });

  /** Leaves the parser at the next item of a list, or at its closing bracket. */
  protected readonly separator = this.RULE('separator', (item: string, starts: typeof VALUE_START) => {
    this.ACTION(() => {
      if (!this.isAt(T.Name) || !this.isAt(T.Colon, 2)) return this.skipTo('a comma or a closing bracket', T.Comma);
      const fix = { title: 'Add the comma', edits: [{ start: this.offset, end: this.offset, text: ',' }] };
      this.report({ message: `A comma is missing before \`${this.LA(1).image}\`.`, span: wordOf(this.LA(1)), fix });
    });
    this.OPTION(() => this.CONSUME(T.Comma));
    this.ACTION(() => this.skipTo(item, ...starts));
  });

  private namedOption(written: S.Value, colon: IToken, value: S.Value | undefined): S.Option {
    const quoted = written.type === 'string';
    const key = {
      text: quoted ? written.value : this.text.slice(written.start, written.end),
      start: written.start,
      end: written.end,
    };
    if (!quoted && (written.type !== 'path' || written.parts.length > 1)) {
      const edits = [{ ...key, text: JSON.stringify(key.text) }];
      const message = "An option's name is one word. A connector's own key goes in quotes.";
      this.report({ message, span: key, fix: { title: 'Put it in quotes', edits } });
    }
    if (colon.tokenType === T.Equals) this.report(wrongSymbol(wordOf(colon), ':', 'An option is set with'));
    if (!value) this.missing('a value', colon, T.Comma, T.Name);
    return { key, quoted, value, start: key.start, end: value?.end ?? endOf(colon) };
  }
}
