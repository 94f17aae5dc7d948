/** A body as the compiler reads it: without layout and comments, and with what its constants and imports stand for. */
import type { PlannedText } from '../sources/sluice/textRule.ts';
import { allJava, resolved } from '../export/java/bodies.ts';
import { masked } from '../text/javaText.ts';
import { sourcesUsedBy, type JavaFile } from '../export/java/ownSources.ts';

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

const importsOf = ({ syntax }: PlannedText) =>
  syntax.statements.flatMap((statement) => (statement.type === 'import' ? statement.target : []));

const withImports = (planned: PlannedText, code: string) =>
  `${importsOf(planned)
    .map((target) => `import ${target};\n`)
    .join('')}${code}`;

function constantValue({ program, text }: PlannedText, name: string): string | undefined {
  const target = program.definitions.get(name.normalize())?.target;
  const value = target?.type === 'const' ? resolved(program, target.value) : undefined;
  if (value?.type === 'number') return String(value.value);
  if (value?.type === 'duration') return `${value.milliseconds}ms`;
  return value && tokensOf(value.type === 'java' ? value.code : text.slice(value.start, value.end)).join(' ');
}

/** `changedBehind` names what a body leans on that differs from the other job's, though its words do not. */
function readerFor(planned: PlannedText, changedBehind: (code: string, unimported: string[]) => string[]): JavaReader {
  const imported = new Map(
    importsOf(planned).map((target) => [
      target.slice(target.lastIndexOf('.') + 1),
      tokensOf(target.replace(/^static\s+/, '')).join(' '),
    ]),
  );
  imported.delete('*');
  const meanings = new Map<string | undefined, string>([[undefined, '']]);
  return (code) => {
    if (!meanings.has(code)) {
      const unimported: string[] = [];
      const words = tokensOf(code!).map((token, index, tokens) => {
        const isMember = tokens[index - 1] === '.' || (tokens[index - 1] === ':' && tokens[index - 2] === ':');
        const meaning = isMember ? token : (constantValue(planned, token) ?? imported.get(token));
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
function compareClasses(old: PlannedText, next: PlannedText, own: OwnJava | undefined) {
  const usedBy = (planned: PlannedText, files: JavaFile[] = []) =>
    files.length ? sourcesUsedBy(withImports(planned, allJava(planned.program)), files) : [];
  const former = new Map(usedBy(old, own?.old).map(({ target, text }) => [target, tokensOf(text).join(' ')]));
  const used = usedBy(next, own?.next);
  const changed = used.filter(
    ({ target, text }) => former.has(target) && former.get(target) !== tokensOf(text).join(' '),
  );
  return { used, changed: new Set(changed.map(({ target }) => target)) };
}

export function javaReaders(old: PlannedText, next: PlannedText, own?: OwnJava): [JavaReader, JavaReader] {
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
