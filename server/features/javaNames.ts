/** Finds the variables that a piece of Java reads from outside itself. It reads tokens, so half-typed code does too. */
import type { Word } from '../../grammar/syntax.ts';
import { KEYWORDS, masked } from '../text/javaText.ts';

const TOKEN = /[\p{L}_$][\p{L}\p{M}\p{N}_$]*|\d(?:\w|\.(?!\.))*|"+|->|::|\.\.\.|[=!<>]=|&&|\S/gu;
const TYPE_KEYWORDS = new Set('boolean byte char double float int long short var'.split(' '));

const isName = (text: string) => /^[\p{L}_$]/u.test(text) && !KEYWORDS.has(text);

class Tokens {
  readonly words: Word[];
  /** By the index of a bracket: that of its partner. An open one ends with the text. */
  private readonly partner: number[] = [];
  /** By index: the bracket that it stands in, or -1. */
  private readonly within: number[] = [];

  constructor(java: string) {
    this.words = Array.from(masked(java).matchAll(TOKEN), ({ 0: text, index }) => ({
      text,
      start: index,
      end: index + text.length,
    }));
    const open: number[] = [];
    this.words.forEach(({ text }, index) => {
      const opener = ')]}'.includes(text) ? open.pop() : undefined;
      if (opener !== undefined) [this.partner[opener], this.partner[index]] = [index, opener];
      this.within[index] = open.at(-1) ?? -1;
      if (!'([{'.includes(text)) return;
      open.push(index);
      this.partner[index] = this.words.length;
    });
  }

  private text(index: number): string {
    return this.words[index]?.text ?? '';
  }

  private is(index: number, ...texts: string[]): boolean {
    return texts.includes(this.text(index));
  }

  private endOf(opener: number): number {
    return this.partner[opener] ?? this.words.length;
  }

  /** The first of `stops` from `index` on that is in no further bracket, else where the bracket around it closes. */
  private next(index: number, ...stops: string[]): number {
    for (; index < this.words.length && !this.is(index, ...stops, ')', ']', '}'); index++) {
      if (this.is(index, '(', '[', '{')) index = this.endOf(index);
      else if (this.is(index, '<')) index = this.acrossTypes(index, 1) ?? index;
    }
    return index;
  }

  /** From one angle bracket of type arguments to the other. Unset for a comparison. */
  private acrossTypes(from: number, step: 1 | -1): number | undefined {
    for (let index = from, depth = 0; this.words[index]; index += step) {
      const text = this.text(index);
      if (text === '<' || text === '>') depth += text === this.text(from) ? 1 : -1;
      else if (!isName(text) && !TYPE_KEYWORDS.has(text) && !/^(?:[.,?&[\]]|extends|super)$/.test(text)) break;
      if (!depth) return /^(?:\p{Lu}|\.)/u.test(this.text(Math.min(from, index) - 1)) ? index : undefined;
    }
    return undefined;
  }

  private endsType(index: number): boolean {
    if (this.is(index, '>')) return this.acrossTypes(index, -1) !== undefined;
    if (this.is(index, ']')) return this.is(index - 1, '[');
    return isName(this.text(index)) || TYPE_KEYWORDS.has(this.text(index)) || this.is(index, '...');
  }

  /** In a class, a field is seen by the methods above it too. */
  private opensClass(brace: number): boolean {
    let index = (this.is(brace - 1, ')') ? (this.partner[brace - 1] ?? brace) : brace) - 1;
    while (isName(this.text(index)) || this.is(index, '.', '<', '>', ',', '?', '[', ']', 'extends', 'implements'))
      index--;
    return this.is(index, 'new', 'class');
  }

  private isCaseLabel(index: number): boolean {
    while (this.is(index - 1, ',')) index -= 2;
    return this.is(index - 1, 'case');
  }

  /** If the name at `index` is declared there: the first and the last index at which it is seen. */
  scopeOf(index: number): [number, number] | undefined {
    const around = this.within[index]!;
    const closer = this.endOf(around);
    const inBrackets = this.is(around, '(');
    if (this.is(index + 1, '->')) return this.isCaseLabel(index) ? undefined : [index, this.next(index + 2, ',', ';')];
    if (inBrackets && this.is(closer + 1, '->')) return [index, this.next(closer + 2, ',', ';')];
    // A constant cannot be assigned, so a name before `=` is a variable, as in `int a = 1, b = 2`.
    const isListed = this.is(index - 1, ',') && this.is(index + 1, '=', ';');
    if (!isListed && (!this.endsType(index - 1) || this.is(index - 1, 'when'))) return undefined;
    if (!inBrackets) return [this.opensClass(around) ? around : index, closer];

    // A parameter, or the variable of a loop, a `catch` or a pattern: it lasts for the block or statement that follows.
    const isEachOf = this.is(around - 1, 'for') && this.is(index + 1, ':');
    const body = this.next(closer + 1, '{', ';');
    return [isEachOf ? closer : index, this.is(body, '{') ? this.endOf(body) : body];
  }

  /** Not a member, a method, a type, an annotation or a label. */
  isVariable(index: number): boolean {
    if (!isName(this.text(index)) || this.is(index - 1, '.', '::', '@', 'new', 'break', 'continue', 'instanceof'))
      return false;
    if (this.is(index + 1, ':') && this.is(index + 2, 'for', 'while', 'do')) return false;
    return !this.is(index + 1, '(') && (!isName(this.text(index + 1)) || this.is(index + 1, 'when'));
  }
}

/** Where `java` reads one of `names` that it has not declared itself. Offsets count from its start. */
export function freeUses(java: string, names: Pick<ReadonlySet<string>, 'has'>): Word[] {
  const tokens = new Tokens(java);
  const found = new Map<string, { uses: [index: number, word: Word][]; scopes: [number, number][] }>();
  tokens.words.forEach((word, index) => {
    if (!names.has(word.text) || !tokens.isVariable(index)) return;
    const ofName = found.get(word.text) ?? { uses: [], scopes: [] };
    found.set(word.text, ofName);
    const scope = tokens.scopeOf(index);
    if (scope) ofName.scopes.push(scope);
    else ofName.uses.push([index, word]);
  });
  return [...found.values()].flatMap(({ uses, scopes }) =>
    uses.filter(([at]) => !scopes.some(([from, to]) => from <= at && at <= to)).map(([, word]) => word),
  );
}
