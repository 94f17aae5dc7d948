/** Sources and sinks. Each built-in connector is made by a method of its own, which keeps the topology readable. */
import type { StepCall } from '../../../sources/sluice/compile/program.ts';
import { optionNode } from '../../../../grammar/walk.ts';
import { hasCommitter, isBounded, isLegacy, labelOf } from '../../../sources/sluice/compile/transformations.ts';
import { LONGEST_TRANSACTION, TRANSACTION_TIMEOUT } from '../../../flink/kafka.ts';
import { code } from '../../../text/wording.ts';
import { isChain, optionBody, stepBody } from '../../../sources/sluice/compile/bodies.ts';
import { argumentList, indented, inline, start, then, type Expression } from '../writer/expression.ts';
import { masked, stringLiteral } from '../../../text/javaText.ts';
import type { Writer } from '../writer/writer.ts';

function setting(w: Writer, call: StepCall, key: 'host' | 'path' | 'servers' | 'topic'): string {
  const value = call.options[key];
  return value === undefined ? `${w.todo(call, code(key))}"TODO"` : w.setting(call, key, value);
}

const propertiesOf = (w: Writer, call: StepCall) =>
  [...(call.properties ?? [])].map(
    ([key, value]) => `.setProperty(${stringLiteral(key)}, ${w.setting(call, key, value)})`,
  );

function factory(w: Writer, call: StepCall, type: string, lines: (string | false)[]): string {
  const name = w.claimFor(call, call.node.name ? (call.kind === 'source' ? 'Source' : 'Sink') : 'Connector');
  const result = indented(lines.filter(Boolean).join('\n'), 12);
  const env = w.readsSecret(result) ? w.env : '';
  const parameter = env && `${w.class('StreamExecutionEnvironment')} ${env}`;
  const declaration = `private static ${type} ${name}(${parameter}) {\n    return ${result};\n}`;
  return `${w.method(name, w.origin(call.node.name ?? call.node.kind) + declaration)}(${env})`;
}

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
  const bound = (key: string, value?: string) => (value ? `${value}L` : `${w.todo(call, code(key))}0L`);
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
      !isBounded(call) && `.monitorContinuously(${w.duration(1000)})`,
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
  return idleness === undefined ? strategy : `${w.helper('withIdleness')}(${strategy}, ${w.duration(idleness)})`;
}

/** `stubType` is set when the source is a stub, or a sequence that cannot be of `Long`. Includes the name. */
export function source(w: Writer, call: StepCall, stubType: string | undefined): Expression {
  const body = stepBody(call);
  const label = stringLiteral(labelOf(call));
  const strategy = optionBody(w.program, call, 'watermarks');
  const returns = w.returns(call);
  const named = (first: string) => then(start(w.env), first, `.name(${label})`);
  if (isLegacy(call) || isChain(body))
    for (const key of ['watermarks', 'idleness'] as const)
      if (call.options[key] !== undefined)
        w.refuse(
          optionNode(call.node, key)!,
          `Flink gives ${code(key)} only to a source that is added with \`fromSource\`. Put a \`watermarks\` step after this one.`,
        );

  if (isChain(body)) return named(w.verbatim(body!) + (returns ? `.returns(${returns})` : ''));
  if (call.variant === 'socket' && !body) {
    const port = w.integer(call, 'port') ?? `${w.todo(call, '`port`')}9999`;
    return named(`.socketTextStream(${setting(w, call, 'host')}, ${port})`);
  }
  const own = body && w.verbatim(body);
  if (isLegacy(call))
    return then(
      start(w.env),
      `.addSource(${argumentList(own ?? w.stub(call, 'legacySource'), label, own ? returns : stubType)})`,
    );
  const lacking = call.variant === 'sequence' ? '`from` and `to`' : 'body';
  const made =
    own ?? (stubType ? w.stub(call, 'source', lacking, stubType, String(isBounded(call))) : builtInSource(w, call));
  const watermarks = strategy ? w.verbatim(strategy) : `${w.class('WatermarkStrategy')}.noWatermarks()`;
  const args = argumentList(made, withIdleness(w, call, watermarks), label, stubType ? undefined : returns);
  return then(start(w.env), `.fromSource(${args})`);
}

const GUARANTEES = { none: 'NONE', atLeastOnce: 'AT_LEAST_ONCE', exactlyOnce: 'EXACTLY_ONCE' };

function delivery(w: Writer, call: StepCall): string[] {
  const { delivery: guarantee = 'atLeastOnce', topic, uid } = call.options;
  const set = `.setDeliveryGuarantee(${w.class('DeliveryGuarantee')}.${GUARANTEES[guarantee]})`;
  if (guarantee !== 'exactlyOnce') return [set];
  // Sinks with the same prefix abort each other's transactions, also across jobs.
  const own = uid ?? call.node.name?.text ?? `sink${call.transformations[0]}`;
  const prefix = call.properties?.get('transactional.id') ?? [w.program.job.name, topic, own].filter(Boolean).join('-');
  // Flink's own default, an hour, is more than a broker allows by default.
  const timeout = call.properties?.has(TRANSACTION_TIMEOUT)
    ? []
    : [`.setProperty("${TRANSACTION_TIMEOUT}", "${LONGEST_TRANSACTION}")`];
  return [set, `.setTransactionalIdPrefix(${stringLiteral(prefix)})`, ...timeout];
}

function builtInSink(w: Writer, call: StepCall): string {
  if (call.variant === 'discard') return `new ${w.class('DiscardingSink')}<>()`;
  if (call.variant === 'file') {
    const path = `new ${w.class('Path')}(${setting(w, call, 'path')})`;
    return factory(w, call, `<T> ${w.class('FileSink')}<T>`, [
      `${w.class('FileSink')}.forRowFormat(${path}, new ${w.class('SimpleStringEncoder')}<T>()).build()`,
    ]);
  }
  const lines = [
    `${w.class('KafkaSink')}.<T>builder()`,
    `.setBootstrapServers(${setting(w, call, 'servers')})`,
    `.setRecordSerializer(${w.helper('asText')}(${setting(w, call, 'topic')}))`,
    ...delivery(w, call),
    ...propertiesOf(w, call),
    '.build()',
  ];
  return factory(w, call, `<T> ${w.class('KafkaSink')}<T>`, lines);
}

export function sink(w: Writer, call: StepCall, input: Expression): Expression {
  const body = stepBody(call);
  const { uidHash, committerUidHash } = call.options;
  const own = body && w.verbatim(body);
  if (isChain(body)) {
    if (!isLegacy(call) && (uidHash ?? committerUidHash))
      w.refuse(
        call.node.java!,
        'Flink takes the uid hashes of this sink in `sinkTo`. Give the sink alone as the body.',
      );
    return then(input, own!);
  }
  if (call.variant === 'print' && !own) return then(input, '.print()');
  if (isLegacy(call)) return then(input, `.addSink(${own ?? w.stub(call, 'legacySink')})`);
  const made =
    own ??
    (call.variant === 'custom' ? w.stub(call, hasCommitter(call) ? 'committingSink' : 'sink') : builtInSink(w, call));
  const hashes = [
    uidHash && `.setWriterUidHash("${uidHash}")`,
    committerUidHash && `.setCommitterUidHash("${committerUidHash}")`,
  ].filter(Boolean);
  const builder = [`${w.class('CustomSinkOperatorUidHashes')}.builder()`, ...hashes, '.build()'].join('\n');
  return then(input, `.sinkTo(${argumentList(made, hashes.length ? indented(builder, 8) : undefined)})`);
}

/** A sink with a block: its body is handed the stream. */
export function attachment(w: Writer, call: StepCall, input: Expression): Expression {
  const body = stepBody(call)!;
  if (isChain(body)) return then(input, w.verbatim(body));
  const at = /^[\p{L}\p{N}_$.]+(?=::(?!new$)[\p{L}\p{N}_$]+$)/u.exec(masked(body.code))?.[0].length;
  if (at === undefined) return start(`${w.helper('attach')}(${inline(input)}, ${w.verbatim(body)})`);
  const owner = w.verbatim({ ...body, code: body.code.slice(0, at) });
  const method = w.verbatim({ code: body.code.slice(at + 2), offset: body.offset + at + 2 });
  return start(`${owner}.${method}(${inline(input)})`);
}
