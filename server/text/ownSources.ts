/** Which of the Java files beside a job it needs: those it names, and those that they name. */
import { masked, qualifiedNames } from './javaText.ts';

export interface JavaFile {
  /** Where it was found. */
  path: string;
  text: string;
}

export interface OwnSource extends JavaFile {
  /** Empty for the default package. */
  packageName: string;
  /** Its path in the exported project, relative to `src/main/java`. */
  target: string;
  /** Its top-level types. */
  types: string[];
}

const WILDCARD_IMPORT = /\bimport\s+([\p{L}\p{N}_$.]+)\.\*/gu;

function describe(file: JavaFile): OwnSource {
  const code = masked(file.text);
  const packageName = /\bpackage\s+([\p{L}\p{N}_$.]+)\s*;/u.exec(code)?.[1] ?? '';
  const types: string[] = [];
  let depth = 0;
  for (const [found, name] of code.matchAll(/[{}]|(?<!\.)\b(?:class|interface|enum|record)\s+([\p{L}\p{N}_$]+)/gu)) {
    if (!name) depth += found === '{' ? 1 : -1;
    else if (depth === 0) types.push(name);
  }
  const target = [...packageName.split('.').filter(Boolean), file.path.split(/[\\/]/).at(-1)].join('/');
  return { ...file, packageName, target, types };
}

/** `java` is the job's imports and bodies. Of two files that declare one class, the earlier counts. */
export function sourcesUsedBy(java: string, files: JavaFile[]): OwnSource[] {
  const byName = new Map<string, OwnSource>();
  for (const source of files.map(describe).reverse())
    for (const type of source.types) byName.set(`${source.packageName}.${type}`, source);

  const used = new Set<OwnSource>();
  const follow = (text: string, packageName: string) => {
    const wildcards = [...masked(text).matchAll(WILDCARD_IMPORT)].flatMap((match) => match.slice(1));
    for (const name of new Set(qualifiedNames(text))) {
      const parts = name.split('.');
      const candidates = [
        ...[packageName, ...wildcards].map((scope) => `${scope}.${parts[0]}`),
        ...parts.map((_, index) => parts.slice(0, index + 1).join('.')),
      ];
      for (const candidate of candidates) {
        const source = byName.get(candidate);
        if (source) used.add(source);
      }
    }
  };
  follow(java, '');
  for (const source of used) follow(source.text, source.packageName);
  return [...used];
}
