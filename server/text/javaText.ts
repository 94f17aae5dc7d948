/** Writing text into Java, and the little that export must read of the user's Java. */

const ESCAPES: Record<string, string> = { '"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const unicodeEscapes = (text: string) =>
  text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

export function stringLiteral(text: string): string {
  return `"${text.replace(/["\\\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, (found) => ESCAPES[found] ?? unicodeEscapes(found))}"`;
}

/** Makes text safe in a `//` comment. Backslashes go too, as Java reads `\u000a` as a line break even there. */
export function commentText(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, ' ').replaceAll('\\', '/');
}

export const KEYWORDS = new Set(
  `_ abstract assert boolean break byte case catch char class const continue default do double else enum extends false
   final finally float for goto if implements import instanceof int interface long native new null package private
   protected public return short static strictfp super switch synchronized this throw throws transient true try var
   void volatile while yield`.split(/\s+/),
);

const NOT_CODE =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"""(?:\\[^]|[^\\])*?(?:"""|$)|"(?:\\.|[^"\\\r\n])*"?|'(?:\\.|[^'\\\r\n])*'?/g;

/** Turns comments into spaces and literals into quotes, so that a search finds only code, at its original offset. */
export function masked(java: string): string {
  return java.replace(NOT_CODE, (found) => (found.startsWith('/') ? ' ' : '"').repeat(found.length));
}

const NAME = /[\p{L}_$][\p{L}\p{M}\p{N}_$]*/u.source;

/** Dotted names, such as `org.acme.Tokenizer` or `event.user`, but not members of a call's result. */
export function qualifiedNames(java: string): string[] {
  return masked(java).match(new RegExp(`(?<![\\p{L}\\p{M}\\p{N}_$.]|::)${NAME}(?:\\.${NAME})*`, 'gu')) ?? [];
}

/** The offset of the bracket that closes the one at `open`, else the end. */
export function closing(java: string, open: number): number {
  let depth = 0;
  for (const { 0: bracket, index } of masked(java).matchAll(/[()[\]{}]/g)) {
    if (index < open) continue;
    if ('([{'.includes(bracket)) depth++;
    else if (--depth === 0) return index;
  }
  return java.length;
}

/** The offsets of the commas that part the arguments in `a, new B<C, D>(e, f)`. */
export function argumentCommas(java: string): number[] {
  const code = masked(java).replace(/(?<=[\w.]\s*)<[\w\s.,?<>[\]&]*>(?=\s*[(:[]|\w+\s*\()/g, (types) =>
    ' '.repeat(types.length),
  );
  const commas: number[] = [];
  let depth = 0;
  for (const { 0: sign, index } of code.matchAll(/[()[\]{},]/g)) {
    if ('([{'.includes(sign)) depth++;
    else if (sign !== ',') depth--;
    else if (depth === 0) commas.push(index);
  }
  return commas;
}

/** How many parameters the lambda has, if `java` is one with brackets. */
export function lambdaArity(java: string): number | undefined {
  const parameters = /^\s*\(([^()]*)\)\s*->/.exec(masked(java))?.[1];
  let flat = parameters ?? '';
  while (/<[^<>]*>/.test(flat)) flat = flat.replace(/<[^<>]*>/g, '');
  return parameters === undefined ? undefined : flat.split(',').length;
}
