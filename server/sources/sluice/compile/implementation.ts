/** Puts a file's Java, connector settings and keys on its job. It only refers to them, so it costs a keystroke little. */
import type * as S from '../../../../grammar/syntax.ts';
import {
  isParameter,
  type Argument,
  type ExchangeImplementation,
  type JobImplementation,
  type KeySelector,
  type OperatorImplementation,
  type Parameter,
} from '../../../job/implementation.ts';
import { resolved } from './constants.ts';
import { readImportedFile } from './importedFile.ts';
import type { Program, StepCall } from './program.ts';
import { optionNode } from '../../../../grammar/walk.ts';

function argumentsOf(text: string, program: Program, { options, node }: StepCall) {
  let found: Partial<Record<Parameter, Argument>> | undefined;
  for (const option in options) {
    if (!isParameter(option)) continue;
    const value = options[option];
    if (value === undefined) continue;
    const written = resolved(program, optionNode(node, option)?.value);
    const isNumber = written?.type === 'number' || written?.type === 'duration';
    (found ??= {})[option] = { value, text: isNumber ? text.slice(written.start, written.end) : undefined };
  }
  return found;
}

function ofOperator(text: string, program: Program, call: StepCall): OperatorImplementation {
  const { node, options, properties, parent } = call;
  return {
    name: node.name?.text,
    variant: call.variant,
    processingTime: options.time === 'processing',
    statesBounded: options.bounded !== undefined,
    arguments: argumentsOf(text, program, call),
    properties: properties && [...properties],
    body: node.java?.code,
    outputTags: options.outputs && [...options.outputs],
    sink: parent && { body: parent.node.java?.code },
    observedState: options.observedState,
  };
}

const selectorOf = ({ fields, node, options }: StepCall): KeySelector => ({
  fields,
  body: node.java?.code,
  type: options.keyType,
});

function ofExchange(call: StepCall): ExchangeImplementation | undefined {
  if (call.kind === 'keyBy') return { keys: [selectorOf(call)] };
  if (call.kind === 'window') return { keys: call.streams.flatMap(({ keyed }) => (keyed ? selectorOf(keyed.by) : [])) };
  return call.options.state === undefined ? undefined : { broadcastState: call.options.state };
}

function asJava(text: string, value: S.Value): string {
  if (value.type === 'number') return String(value.value);
  if (value.type === 'duration') return `${value.milliseconds}ms`;
  return value.type === 'java' ? value.code : text.slice(value.start, value.end);
}

function ofJob(text: string, syntax: S.SourceFile, program: Program): JobImplementation {
  const { dependencies = [], imported } = program.header?.options ?? {};
  const importedFile = imported && readImportedFile(syntax, program.calls);
  const implementation: JobImplementation = { imports: [], constants: [], dependencies, importedFile };
  for (const statement of syntax.statements) {
    if (statement.type === 'import') implementation.imports.push(statement.target);
    if (statement.type !== 'const' || !statement.name) continue;
    const value = resolved(program, statement.value);
    if (value) implementation.constants.push([statement.name.text.normalize(), asJava(text, value)]);
  }
  return implementation;
}

export function addImplementation(text: string, syntax: S.SourceFile, program: Program): void {
  const { job, callOf } = program;
  job.implementation = ofJob(text, syntax, program);
  job.transformations.forEach((t, index) => {
    const call = callOf[index];
    if (call?.type !== 'step') return;
    if (t.type === 'operator') t.implementation = ofOperator(text, program, call);
    else if (t.type === 'partition') t.implementation = ofExchange(call);
  });
}
