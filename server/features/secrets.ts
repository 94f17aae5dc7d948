/** Hovers, suggestions and breadcrumbs bring text from elsewhere in the file onto the screen, so they leave secrets out. */
import type * as S from '../../grammar/syntax.ts';
import { nodesOf } from '../../grammar/walk.ts';
import type { Analysis } from '../analyze.ts';
import { resolved } from '../interop/java/bodies.ts';
import { qualifiedNames } from '../interop/java/javaText.ts';

export const HIDDEN = '******';

const SECRET =
  /passw|passphrase|pwd|secret|token(?!iz)|credential|jaas|auth(?!or)|authoriz|user.info|headers|(?:api|access|account|service|private|keystore).?key|:\/\/[^/\s]*@/i;

/** Gives the text of a constant's value, unless its name, its text or a place where it is used speaks of a secret. */
export function constantShower({
  text,
  syntax,
  program,
}: Pick<Analysis, 'text' | 'syntax' | 'program'>): (value: S.Value) => string {
  const secret = new Set<S.Value | undefined>();
  for (const node of nodesOf(syntax)) {
    if (node.type === 'const' && SECRET.test(node.name?.text ?? '')) secret.add(resolved(program, node.value));
    if (node.type === 'options')
      for (const { key, value } of node.named) if (SECRET.test(key.text)) secret.add(resolved(program, value));
    if (node.type !== 'java' || !SECRET.test(node.code)) continue;
    for (const name of qualifiedNames(node.code)) {
      const target = program.definitions.get(name.split('.')[0]!)?.target;
      const value = target?.type === 'const' ? resolved(program, target.value) : undefined;
      if (value?.type === 'string') secret.add(value);
    }
  }
  return (value) => {
    const written = text.slice(value.start, value.end);
    const isSecret = secret.has(value) || (value.type !== 'path' && SECRET.test(written));
    return isSecret ? HIDDEN : written.slice(0, 200).replace(/\s+/g, ' ').slice(0, 60);
  };
}
