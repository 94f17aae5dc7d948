/** Whether a job's main class fits the limits of Java's class files. Export has no compiler to ask, so this estimates. */
import { grouped } from '../../../text/wording.ts';
import { masked } from '../../../text/javaText.ts';

/** Of a method's bytecode, and of a string's UTF-8. */
const MOST_BYTES = 65_535;
/** For what the estimate cannot see, such as casts and boxing. */
const SPARE_BYTES = 2000;
/** Flink's functions are serializable, and the compiler makes one method that can rebuild each lambda of a class. */
const BYTES_TO_REBUILD = { lambda: 148, capture: 8 };
/** Each takes two of a class's 65,535 constants. */
const MOST_STRINGS = 10_000;
/** Reading or setting a later local variable takes a longer instruction. */
const SHORT_LOCALS = 255;

const TOKEN = /->|::\s*[\w$]+|"+|[\p{L}\p{M}\p{N}_$]+(?:\s*[(.])?|[()[\]{},;+]/gu;

/** The calls whose last arguments are put into an array one by one. */
const TAKES_ARRAY = /^(?:union|transformAll(?:Keyed)?\d*)\($/;

/** The bytes of the instruction that a token stands for. The name of a class costs nothing. */
function costOf(token: string, variable: number): number {
  if (token === 'new') return 7;
  if (token === ';') return 1;
  if (/^["\d+]|^[^A-Z].*\($|^[A-Z][A-Z\d_]*$/s.test(token)) return 3;
  return token === 'var' || /^[A-Z()[\]{},]/.test(token) ? 0 : variable;
}

/** The bodies of lambdas and of anonymous classes are methods of their own: only the variables that they take count. */
function measure(statements: string): { bytes: number; lambdas: number; lambdaBytes: number } {
  const code = masked(statements);
  const locals = new Map(
    Array.from(code.matchAll(/^(?:var|String) (\S+) =/gm), (found, index) => [found[1], index + 1]),
  );
  let [bytes, lambdas, captures, depth] = [0, 0, 0, 0];
  let body: { depth: number; isLambda: boolean; taken: Set<string> } | undefined;
  let arrayDepth = -1;
  for (const [token] of code.matchAll(TOKEN)) {
    if (/^[)\]}]$/.test(token)) depth--;
    if (body && (depth < body.depth || (body.isLambda && token === ',' && depth === body.depth))) body = undefined;
    if (depth < arrayDepth) arrayDepth = -1;
    if (/[([{]$/.test(token)) depth++;
    const name = token.replace(/\s*\.$/, '');
    const variable = (locals.get(name) ?? 0) > SHORT_LOCALS ? 4 : 2;
    if (body) {
      if (!locals.has(name) || body.taken.has(name)) continue;
      body.taken.add(name);
      bytes += variable;
      if (body.isLambda) captures++;
      continue;
    }
    const isLambda = /^(?:->|::)/.test(token);
    if (isLambda) lambdas++;
    if (token === '->' || token === '{') body = { depth, isLambda, taken: new Set() };
    if (TAKES_ARRAY.test(token)) arrayDepth = depth;
    const isElement = TAKES_ARRAY.test(token) || (token === ',' && depth === arrayDepth);
    bytes += (isLambda ? 5 : costOf(token, variable)) + (isElement ? 5 : 0);
  }
  return { bytes, lambdas, lambdaBytes: lambdas * BYTES_TO_REBUILD.lambda + captures * BYTES_TO_REBUILD.capture };
}

function longestString(literals: string[]): number {
  // Java's own UTF-8 spends three bytes on each half of a surrogate pair.
  const bytesOf = (text: string) =>
    text.length + text.replace(/[\0-\x7f]/g, '').length + text.replace(/[\0-\u07ff]/g, '').length;
  return literals.reduce((most, literal) => Math.max(most, bytesOf(literal.replace(/\\(?:u....|.)/g, ' ')) - 2), 0);
}

/** Why `java` would not compile. `methods` are the statements of those of its methods that grow with the job. */
export function exceededLimit(java: string, methods: string[]): string | undefined {
  const sizes = methods.map(measure);
  const bytes = Math.max(...sizes.map((size) => size.bytes)) + SPARE_BYTES;
  if (bytes > MOST_BYTES)
    return `The job is too large to be written in Java: the method that builds it would have about ${grouped(Math.ceil(bytes / 1000) * 1000)} bytes of code, and Java allows ${grouped(MOST_BYTES)}. Split the job, or move steps into a method of your own that a body calls.`;
  const lambdas = sizes.reduce((sum, size) => sum + size.lambdas, 0);
  if (sizes.some(({ lambdaBytes }) => lambdaBytes + SPARE_BYTES > MOST_BYTES))
    return `The job has ${grouped(lambdas)} lambdas and method references, and one Java class holds about 400 of those that Flink takes. Write some of them as classes.`;
  const literals = [...masked(java).matchAll(/"+/g)].map(({ 0: found, index }) =>
    java.slice(index, index + found.length),
  );
  if (new Set(literals).size > MOST_STRINGS)
    return `The job has more than ${grouped(MOST_STRINGS)} different strings, which is Sluice's limit for one Java class.`;
  if (longestString(literals) >= MOST_BYTES)
    return `A string of the job has ${grouped(MOST_BYTES)} bytes or more, which Java does not allow.`;
  return undefined;
}
