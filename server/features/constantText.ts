/** Hovers, suggestions and breadcrumbs bring a constant's value onto the screen from elsewhere, so they leave secrets out. */
import type * as S from '../../grammar/syntax.ts';
import { nodesOf } from '../../grammar/walk.ts';
import type { TextAnalysis } from '../sources/sluice/analyzeText.ts';
import { resolved } from '../sources/sluice/compile/constants.ts';
import { qualifiedNames } from '../text/javaText.ts';
import { HIDDEN, isSensitiveKey, masked } from '../text/secrets.ts';
import { secretConstants } from '../sources/sluice/secretsInFile.ts';

type Compiled = Pick<TextAnalysis, 'text' | 'syntax' | 'program'>;

/** Which argument of a body is the password cannot be told, so a body that speaks of one makes all its strings secret. */
const speaksOfSecret = ({ code }: S.Java) => isSensitiveKey(code.replace(/tokeniz/gi, ''));

function secretValues({ syntax, program }: Compiled): Set<S.Value | undefined> {
  const secret = new Set([...secretConstants(syntax)].map(({ value }) => resolved(program, value)));
  for (const node of nodesOf(syntax)) {
    if (node.type === 'const' && node.value?.type !== 'string' && /passw|secret/i.test(node.name?.text ?? ''))
      secret.add(resolved(program, node.value));
    if (node.type === 'options')
      for (const { key, value } of node.named) if (isSensitiveKey(key.text)) secret.add(resolved(program, value));
    if (node.type !== 'java' || !speaksOfSecret(node)) continue;
    secret.add(node);
    for (const name of qualifiedNames(node.code)) {
      const target = program.definitions.get(name.replace(/\..*/, ''))?.target;
      const value = target?.type === 'const' ? resolved(program, target.value) : undefined;
      if (value?.type === 'string') secret.add(value);
    }
  }
  return secret;
}

/** Gives the text of a constant's value, on one short line. */
export function constantShower(compiled: Compiled): (value: S.Value) => string {
  let secret: Set<S.Value | undefined> | undefined;
  return (value) =>
    (secret ??= secretValues(compiled)).has(value)
      ? HIDDEN
      : masked(compiled.text.slice(value.start, value.end)).replace(/\s+/g, ' ').slice(0, 60);
}
