/** What the built-in sources and sinks share. */
import type { StepCall } from '../../../sources/sluice/compile/program.ts';
import { stringLiteral } from '../../../text/javaText.ts';
import { code } from '../../../text/wording.ts';
import { indented } from '../writer/expression.ts';
import { connectorValue, readsSecret } from '../writer/secrets.ts';
import { markTodo } from '../writer/stubs.ts';
import type { Writer } from '../writer/writer.ts';

export function setting(w: Writer, call: StepCall, key: 'host' | 'path' | 'servers' | 'topic'): string {
  const value = call.options[key];
  return value === undefined ? `${markTodo(w, call, code(key))}"TODO"` : connectorValue(w, call, key, value);
}

export const propertiesOf = (w: Writer, call: StepCall) =>
  [...(call.properties ?? [])].map(
    ([key, value]) => `.setProperty(${stringLiteral(key)}, ${connectorValue(w, call, key, value)})`,
  );

/** Each connector is made by a method of its own, which keeps the topology readable. */
export function factory(w: Writer, call: StepCall, type: string, lines: (string | false)[]): string {
  const name = w.names.claimFor(call, call.node.name ? (call.kind === 'source' ? 'Source' : 'Sink') : 'Connector');
  const result = indented(lines.filter(Boolean).join('\n'), 12);
  const env = readsSecret(w, result) ? w.env : '';
  const parameter = env && `${w.class('StreamExecutionEnvironment')} ${env}`;
  const declaration = `private static ${type} ${name}(${parameter}) {\n    return ${result};\n}`;
  return `${w.method(name, w.origin(call.node.name ?? call.node.kind) + declaration)}(${env})`;
}
