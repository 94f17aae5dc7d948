/** The calls that add sources. */
import { optionNode } from '../../../../grammar/walk.ts';
import { chainBody, optionBody, stepBody } from '../../../sources/sluice/compile/bodies.ts';
import type { StepCall } from '../../../sources/sluice/compile/program.ts';
import { isBounded, isLegacy, labelOf } from '../../../sources/sluice/compile/transformations.ts';
import { stringLiteral } from '../../../text/javaText.ts';
import { code } from '../../../text/wording.ts';
import { argumentList, indented, start, then, type Expression } from '../writer/expression.ts';
import { durationLiteral, integerOption } from '../writer/literals.ts';
import { markTodo, stubCall } from '../writer/stubs.ts';
import { returnsOf, verbatim } from '../writer/userJava.ts';
import type { Writer } from '../writer/writer.ts';
import { factory, propertiesOf, setting } from './connectors.ts';

/** Flink's builder replaces `auto.offset.reset` by what its starting offsets say, so the two must agree. */
function startingOffsets(w: Writer, { properties }: StepCall): string | false {
  const reset = properties?.get('auto.offset.reset')?.toUpperCase() ?? '';
  const offsets = (call: string) => `.setStartingOffsets(${w.class('OffsetsInitializer')}.${call})`;
  if (!properties?.has('group.id') || !/^(?:EARLIEST|LATEST|NONE)$/.test(reset))
    return reset === 'LATEST' && offsets('latest()');
  return offsets(`committedOffsets(${w.class('OffsetResetStrategy')}.${reset})`);
}

function sequence(w: Writer, call: StepCall): string {
  const { from, to } = call.options;
  const bound = (key: string, value?: string) => (value ? `${value}L` : `${markTodo(w, call, code(key))}0L`);
  const source = `new ${w.class('NumberSequenceSource')}(${bound('from', from)}, ${bound('to', to)})`;
  if (isBounded(call)) return source;
  const boundedness = w.class('Boundedness');
  const override = `@Override\npublic ${boundedness} getBoundedness() {\n    return ${boundedness}.CONTINUOUS_UNBOUNDED;\n}`;
  return factory(w, call, w.class('NumberSequenceSource'), [`${source} {${indented(`\n${override}`, 4)}`, '}']);
}

/** Without a `topic`, the source reads those that `partitions` lists. */
function topics(w: Writer, call: StepCall): string {
  const { topic, partitions } = call.options;
  const isListed = topic === undefined && partitions instanceof Map;
  return isListed ? [...partitions.keys()].map(stringLiteral).join(', ') : setting(w, call, 'topic');
}

function builtInSource(w: Writer, call: StepCall): string {
  if (call.variant === 'sequence') return sequence(w, call);
  if (call.variant === 'file') {
    const path = `new ${w.class('Path')}(${setting(w, call, 'path')})`;
    return factory(w, call, `${w.class('FileSource')}<String>`, [
      `${w.class('FileSource')}.forRecordStreamFormat(new ${w.class('TextLineInputFormat')}(), ${path})`,
      !isBounded(call) && `.monitorContinuously(${durationLiteral(w, 1000)})`,
      '.build()',
    ]);
  }
  return factory(w, call, `${w.class('KafkaSource')}<String>`, [
    `${w.class('KafkaSource')}.<String>builder()`,
    `.setBootstrapServers(${setting(w, call, 'servers')})`,
    `.setTopics(${topics(w, call)})`,
    `.setValueOnlyDeserializer(new ${w.class('SimpleStringSchema')}())`,
    startingOffsets(w, call),
    isBounded(call) && `.setBounded(${w.class('OffsetsInitializer')}.latest())`,
    ...propertiesOf(w, call),
    '.build()',
  ]);
}

export function withIdleness(w: Writer, { options: { idleness } }: StepCall, strategy: string): string {
  return idleness === undefined
    ? strategy
    : `${w.helper('withIdleness')}(${strategy}, ${durationLiteral(w, idleness)})`;
}

/** `stubType` is set when the source is a stub, or a sequence that cannot be of `Long`. Includes the name. */
export function source(w: Writer, call: StepCall, stubType: string | undefined): Expression {
  const body = stepBody(call);
  const label = stringLiteral(labelOf(call));
  const strategy = optionBody(w.program, call, 'watermarks');
  const returns = returnsOf(w, call);
  const named = (first: string) => then(start(w.env), first, `.name(${label})`);
  const chain = chainBody(call);
  if (isLegacy(call) || chain)
    for (const key of ['watermarks', 'idleness'] as const)
      if (call.options[key] !== undefined)
        w.refuse(
          optionNode(call.node, key) ?? call.node,
          `Flink gives ${code(key)} only to a source that is added with \`fromSource\`. Put a \`watermarks\` step after this one.`,
        );

  if (chain) return named(verbatim(w, chain) + (returns ? `.returns(${returns})` : ''));
  if (call.variant === 'socket' && !body) {
    const port = integerOption(w, call, 'port') ?? `${markTodo(w, call, '`port`')}9999`;
    return named(`.socketTextStream(${setting(w, call, 'host')}, ${port})`);
  }
  const own = body && verbatim(w, body);
  if (isLegacy(call))
    return then(
      start(w.env),
      `.addSource(${argumentList(own ?? stubCall(w, call, 'legacySource'), label, own ? returns : stubType)})`,
    );
  const lacking = call.variant === 'sequence' ? '`from` and `to`' : 'body';
  const made =
    own ??
    (stubType ? stubCall(w, call, 'source', lacking, stubType, String(isBounded(call))) : builtInSource(w, call));
  const watermarks = strategy ? verbatim(w, strategy) : `${w.class('WatermarkStrategy')}.noWatermarks()`;
  const args = argumentList(made, withIdleness(w, call, watermarks), label, stubType ? undefined : returns);
  return then(start(w.env), `.fromSource(${args})`);
}
