/** Reads a body as the Java compiler would: without layout and comments, and with its constants and imports filled in. */
import type { Job } from '../../job/job.ts';
import { masked } from '../../text/javaText.ts';
import { sourcesUsedBy, type JavaFile } from '../../text/ownSources.ts';

/** Gives the same text for two bodies only if they mean the same, as far as the jobs tell. No body gives ''. */
export type JavaReader = (code: string | undefined) => string;

/** The Java files beside each of the two jobs. */
export interface OwnJava {
  old: JavaFile[];
  next: JavaFile[];
}

/** It is matched against masked text, in which a literal is a run of quotes. */
const TOKEN = /"+|[\p{L}\p{M}\p{N}_$]+|\+\+|--|\S/gu;

const tokensOf = (code: string) =>
  Array.from(masked(code).matchAll(TOKEN), ({ 0: token, index }) => code.slice(index, index + token.length));

const withoutLayout = (code: string) => tokensOf(code).join(' ');

const importsOf = ({ implementation }: Job) => implementation?.imports ?? [];

const importLines = (targets: string[]) => targets.map((target) => `import ${target};\n`).join('');

const isWildcard = (target: string) => target.endsWith('*');

const simpleName = (target: string) => target.slice(target.lastIndexOf('.') + 1);

/** Every piece of Java in the job, one a line. */
export function javaIn({ transformations }: Job): string {
  const pieces = transformations.flatMap((t) => {
    if (t.type === 'partition')
      return [t.implementation?.broadcastState, ...(t.implementation?.keys ?? []).map(({ body }) => body)];
    if (t.type !== 'operator' || !t.implementation) return [];
    const { body, arguments: given, outputTags = [] } = t.implementation;
    return [body, given?.returns?.value, given?.watermarks?.value, ...outputTags.map(([, java]) => java)];
  });
  return pieces.filter(Boolean).join('\n');
}

/**
 * Names what a body depends on that differs from the other job's, although the body's own words do not.
 * `usesUnimported`: it names a class or a method that no import of a single name accounts for.
 */
type HiddenChanges = (code: string, usesUnimported: boolean) => string[];

function readerFor(job: Job, hiddenChanges?: HiddenChanges): JavaReader {
  // A constant hides an import of the same name, so it comes last.
  const meaningOf = new Map([
    ...importsOf(job)
      .filter((target) => !isWildcard(target))
      .map((target) => [simpleName(target), withoutLayout(target.replace(/^static\s+/, ''))] as const),
    ...(job.implementation?.constants ?? []).map(([name, value]) => [name, withoutLayout(value)] as const),
  ]);
  const read = (code: string) => {
    let usesUnimported = false;
    const words = tokensOf(code).map((token, index, tokens) => {
      const isMember = tokens[index - 1] === '.' || (tokens[index - 1] === ':' && tokens[index - 2] === ':');
      const meaning = isMember ? token : meaningOf.get(token.normalize());
      const isClassOrMethod = /^\p{Lu}/u.test(token) || (/^\p{L}/u.test(token) && tokens[index + 1] === '(');
      if (meaning === undefined && isClassOrMethod) usesUnimported = true;
      return meaning ?? token;
    });
    // Export drops a final semicolon.
    while (words.at(-1) === ';') words.pop();
    return [words.join(' '), ...(hiddenChanges?.(code, usesUnimported) ?? [])].join('\n');
  };
  // Pairing and each later comparison ask for the same bodies.
  const known = new Map<string, string>();
  return (code) => {
    if (code === undefined) return '';
    const meaning = known.get(code) ?? read(code);
    known.set(code, meaning);
    return meaning;
  };
}

/** The classes that the new job's bodies use, and which of them the old job has with other code. */
function compareClasses(old: Job, next: Job, own: OwnJava | undefined) {
  const usedBy = (job: Job, files: JavaFile[] = []) =>
    files.length ? sourcesUsedBy(importLines(importsOf(job)) + javaIn(job), files) : [];
  const former = new Map(usedBy(old, own?.old).map(({ target, text }) => [target, withoutLayout(text)]));
  const used = usedBy(next, own?.next);
  const changed = used.filter(({ target, text }) => former.has(target) && former.get(target) !== withoutLayout(text));
  return { used, changed: new Set(changed.map(({ target }) => target)) };
}

/** A name cannot come from two packages at once, so it can have moved only if one wildcard import went and another came. */
function mayNamesHaveMoved(old: Job, next: Job): boolean {
  const hasOwnWildcard = (job: Job, other: Job) =>
    importsOf(job).some((target) => isWildcard(target) && !importsOf(other).includes(target));
  return hasOwnWildcard(old, next) && hasOwnWildcard(next, old);
}

export function javaReaders(old: Job, next: Job, own?: OwnJava): { old: JavaReader; next: JavaReader } {
  const mayHaveMoved = mayNamesHaveMoved(old, next);
  const { used, changed } = compareClasses(old, next, own);
  const changedClassesIn = (code: string) => {
    const tokens = new Set(tokensOf(code));
    const imports = importsOf(next).filter((target) => isWildcard(target) || tokens.has(simpleName(target)));
    return sourcesUsedBy(importLines(imports) + code, used).flatMap(({ target }) =>
      changed.has(target) ? target : [],
    );
  };
  return {
    old: readerFor(old),
    next: readerFor(next, (code, usesUnimported) => [
      ...(mayHaveMoved && usesUnimported ? ['other packages'] : []),
      ...(changed.size ? changedClassesIn(code) : []),
    ]),
  };
}
