/** A body as the compiler reads it: without layout and comments, and with what its constants and imports stand for. */
import type { Planned } from '../flink/feasibility/planned.ts';
import type { Job } from '../job/job.ts';
import { masked } from '../text/javaText.ts';
import { sourcesUsedBy, type JavaFile } from '../text/ownSources.ts';

/** Gives the same text for two bodies only if they mean the same, as far as the files tell. */
export type JavaReader = (code: string | undefined) => string;

/** The Java files beside each of the two jobs. */
export interface OwnJava {
  old: JavaFile[];
  next: JavaFile[];
}

/** In masked text, where a literal is a run of quotes. */
const TOKEN = /"+|[\p{L}\p{M}\p{N}_$]+|\+\+|--|\S/gu;

const tokensOf = (code: string) =>
  Array.from(masked(code).matchAll(TOKEN), ({ 0: token, index }) => code.slice(index, index + token.length));

const importsOf = ({ job }: Planned) => job.implementation?.imports ?? [];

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

const withImports = (planned: Planned, code: string) =>
  `${importsOf(planned)
    .map((target) => `import ${target};\n`)
    .join('')}${code}`;

/** `changedBehind` names what a body leans on that differs from the other job's, though its words do not. */
function readerFor(planned: Planned, changedBehind: (code: string, unimported: string[]) => string[]): JavaReader {
  const imported = new Map(
    importsOf(planned).map((target) => [
      target.slice(target.lastIndexOf('.') + 1),
      tokensOf(target.replace(/^static\s+/, '')).join(' '),
    ]),
  );
  imported.delete('*');
  const constants = new Map(
    planned.job.implementation?.constants.map(([name, value]) => [name, tokensOf(value).join(' ')]),
  );
  const meanings = new Map<string | undefined, string>([[undefined, '']]);
  return (code) => {
    if (!meanings.has(code)) {
      const unimported: string[] = [];
      const words = tokensOf(code!).map((token, index, tokens) => {
        const isMember = tokens[index - 1] === '.' || (tokens[index - 1] === ':' && tokens[index - 2] === ':');
        const meaning = isMember ? token : (constants.get(token.normalize()) ?? imported.get(token));
        if (meaning === undefined && (/^\p{Lu}/u.test(token) || (/^\p{L}/u.test(token) && tokens[index + 1] === '(')))
          unimported.push(token);
        return meaning ?? token;
      });
      // Export drops a final semicolon.
      while (words.at(-1) === ';') words.pop();
      meanings.set(code, [words.join(' '), ...changedBehind(code!, unimported)].join('\n'));
    }
    return meanings.get(code)!;
  };
}

/** The classes that the new job's bodies use, and which of them the old job has with other code. */
function compareClasses(old: Planned, next: Planned, own: OwnJava | undefined) {
  const usedBy = (planned: Planned, files: JavaFile[] = []) =>
    files.length ? sourcesUsedBy(withImports(planned, javaIn(planned.job)), files) : [];
  const former = new Map(usedBy(old, own?.old).map(({ target, text }) => [target, tokensOf(text).join(' ')]));
  const used = usedBy(next, own?.next);
  const changed = used.filter(
    ({ target, text }) => former.has(target) && former.get(target) !== tokensOf(text).join(' '),
  );
  return { used, changed: new Set(changed.map(({ target }) => target)) };
}

export function javaReaders(old: Planned, next: Planned, own?: OwnJava): [JavaReader, JavaReader] {
  const [was, is] = [old, next].map((planned) => importsOf(planned).filter((target) => target.endsWith('*')));
  // A name cannot come from two packages at once, so it can have moved only if one of them went and another came.
  const hasMoved = was!.some((target) => !is!.includes(target)) && is!.some((target) => !was!.includes(target));
  const { used, changed } = compareClasses(old, next, own);
  const importsFor = (code: string) =>
    importsOf(next)
      .filter((target) => target.endsWith('*') || tokensOf(code).includes(target.split('.').at(-1)!))
      .map((target) => `import ${target};\n`)
      .join('');
  return [
    readerFor(old, () => []),
    readerFor(next, (code, unimported) => [
      ...(hasMoved && unimported.length ? ['other packages'] : []),
      ...(changed.size ? sourcesUsedBy(importsFor(code) + code, used) : []).flatMap(({ target }) =>
        changed.has(target) ? target : [],
      ),
    ]),
  ];
}
