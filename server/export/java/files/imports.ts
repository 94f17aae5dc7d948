/** The imports of the job's main class. */
import type { Import } from '../../../../grammar/syntax.ts';
import { commentText } from '../../../text/javaText.ts';
import { qualified, type ClassName } from '../writer/classNames.ts';
import type { Writer } from '../writer/writer.ts';

/** A class is imported unless that could change what a name in the user's Java means. */
export function importer(w: Writer, imports: Import[]) {
  const explicit = new Map(imports.map(({ target }) => [target.slice(target.lastIndexOf('.') + 1), target]));
  const ownTypes = new Set(w.sources.flatMap((source) => source.types));
  return (name: ClassName) =>
    explicit.has(name)
      ? explicit.get(name) === qualified(name)
      : !ownTypes.has(name) && !(explicit.has('*') && w.names.mentioned.has(name));
}

export function importBlock(w: Writer, imports: Import[], generated: string[]): string {
  const lines = new Map(generated.map((target) => [target, `${w.origin({ start: 0, end: 0 })}import ${target};`]));
  for (const { target, ...span } of imports)
    lines.set(target, `${w.origin(span)}import ${commentText(target).replace(/\s+/g, ' ')};`);
  const groupOf = (target: string) => (target.startsWith('static ') ? 2 : Number(/^javax?\./.test(target)));
  const targets = [...lines.keys()].sort();
  return [0, 1, 2]
    .map((group) => targets.flatMap((target) => (groupOf(target) === group ? [lines.get(target)] : [])).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
