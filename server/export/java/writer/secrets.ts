/** Secrets stay out of the generated Java, which reads them from Flink's configuration. */
import type * as S from '../../../../grammar/syntax.ts';
import { resolved } from '../../../sources/sluice/compile/constants.ts';
import type { StepCall } from '../../../sources/sluice/compile/program.ts';
import { isSecret } from '../../../sources/sluice/secretsInFile.ts';
import { stringLiteral } from '../../../text/javaText.ts';
import type { Writer } from './writer.ts';

/** Java that reads `value` from Flink's configuration, under a key that Flink hides in its logs and its web UI. */
function secret(w: Writer, name: string, value: string): string {
  const wanted = `sluice.secret.${name.replace(/[^\w.-]+/g, '-')}`;
  let key = wanted;
  for (let number = 2; (w.secrets.get(key) ?? value) !== value; number++) key = `${wanted}-${number}`;
  w.secrets.set(key, value);
  const note = w.fragments.add({ type: 'secret', key, value });
  return `${note}${w.helper('secret')}(${w.env}, ${stringLiteral(key)})`;
}

/** A connector's setting as a literal or, if it is secret, as a call that needs `env`. */
export function connectorValue(w: Writer, { node, kind }: StepCall, key: string, value: string): string {
  const isOfConstant = [...w.secretConstants].some(
    (node) => node.value?.type === 'string' && node.value.value === value,
  );
  const isHidden = isSecret(key, value) || isOfConstant;
  return isHidden ? secret(w, `${node.name?.text ?? kind}.${key}`, value) : stringLiteral(value);
}

export function readsSecret(w: Writer, java: string): boolean {
  return w.fragments.usedBy(java).some(({ type }) => type === 'secret');
}

/** A local variable for a secret `const`. A lambda captures its value, whereas a static field would be unset on the cluster. */
export function secretVariable(w: Writer, node: S.Const): string | undefined {
  const value = resolved(w.program, node.value);
  if (!w.secretConstants.has(node) || value?.type !== 'string' || !node.name) return undefined;
  return `${w.origin(node.name)}String ${node.name.text} = ${secret(w, node.name.text, value.value)};`;
}
