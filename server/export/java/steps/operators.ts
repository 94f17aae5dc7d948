/** The call that adds an operator, and the calls that give it its options. */
import { STEPS } from '../../../../grammar/catalogue.ts';
import type { StepCall } from '../../../sources/sluice/compile/program.ts';
import { isBounded, isLegacy, labelOf } from '../../../sources/sluice/compile/transformations.ts';
import { isChain, stepBody } from '../../../sources/sluice/compile/bodies.ts';
import { withIdleness } from './connectors.ts';
import { argumentList, inline, start, then, type Expression, type Input } from '../writer/expression.ts';
import { stringLiteral } from '../../../text/javaText.ts';
import { chainFrom, window, windowJoin } from './windows.ts';
import type { Writer } from '../writer/writer.ts';

export interface OperatorContext {
  inputs: Input[];
  /** `returns`, or what a stub emits. */
  type?: string;
  lateTag?: string;
}

function stubFor({ kind }: StepCall, [first, second]: Input[]): string {
  if (kind !== 'process') return second ? `co${kind[0]!.toUpperCase()}${kind.slice(1)}` : kind;
  if (second?.broadcastState) return first!.key ? 'keyedBroadcastProcess' : 'broadcastProcess';
  if (second) return first!.key && second.key ? 'keyedCoProcess' : 'coProcess';
  return first!.key ? 'keyedProcess' : 'process';
}

function transform(w: Writer, call: StepCall, { inputs, type }: OperatorContext, stream: Expression): Expression {
  const body = stepBody(call);
  const stub = ['operator', 'twoInputOperator'][inputs.length - 1] ?? 'multipleInputOperator';
  const args = argumentList(
    stringLiteral(labelOf(call)),
    type ?? `${inline(inputs[0]!)}.getType()`,
    body ? w.verbatim(body) : w.stub(call, stub),
  );
  if (inputs.length <= 2) return then(stream, `.transform(${args})`);
  const helper = w.helper(inputs.every((input) => input.key) ? 'transformAllKeyed' : 'transformAll');
  return start(`${helper}(${argumentList(args, ...inputs.map(inline))})`);
}

function async(w: Writer, call: StepCall, { inputs, type }: OperatorContext): Expression {
  const body = stepBody(call);
  const args = argumentList(
    inline(inputs[0]!),
    body ? w.verbatim(body) : w.stub(call, 'async', 'body', type!),
    `${Math.ceil(call.options.timeout ?? 0)}L`,
    `${w.class('TimeUnit')}.MILLISECONDS`,
    w.integer(call, 'capacity'),
  );
  const wait = start(`${w.class('AsyncDataStream')}.${call.variant}Wait(${args})`);
  return body && type ? then(wait, `.returns(${type})`) : wait;
}

export function operator(w: Writer, call: StepCall, context: OperatorContext): Expression {
  const { inputs, type, lateTag } = context;
  const [first, second] = inputs as [Input, Input?];
  const { kind } = call;
  const body = stepBody(call);
  const typed = (made: Expression) => (type ? then(made, `.returns(${type})`) : made);
  if (kind === 'window' && second)
    return isChain(body) ? typed(windowJoin(w, call, inputs, type)) : windowJoin(w, call, inputs, type);
  if (kind === 'window' || kind === 'windowAll') return typed(window(w, call, first, lateTag));
  if (isChain(body) && call.options.idleness !== undefined)
    w.refuse(call.node.java!, 'With `idleness`, the body must be the `WatermarkStrategy` itself.');
  if (isChain(body)) return typed(chainFrom(w, body!, inputs));
  if (kind === 'async') return async(w, call, context);
  const stream = second ? then(first, `.connect(${inline(second)})`) : first;
  if (kind === 'operator') return transform(w, call, context, stream);

  const made = body ? w.verbatim(body) : w.stub(call, stubFor(call, inputs));
  if (kind === 'watermarks') return then(stream, `.assignTimestampsAndWatermarks(${withIdleness(w, call, made)})`);
  if (kind === 'filter' || kind === 'reduce') return then(stream, `.${kind}(${made})`);
  return then(stream, `.${kind}(${argumentList(made, type)})`);
}

/** Sources, and operators added with `transform`, are named by the call that adds them. */
export function options(w: Writer, call: StepCall): string[] {
  const { kind } = call;
  const { uid, uidHash, slotSharingGroup, chaining, nonParallel } = call.options;
  const isNamed = kind === 'source' || (kind === 'operator' && !isChain(stepBody(call)));
  const parallelism = w.integer(call, 'parallelism') ?? (nonParallel && kind === 'source' ? '1' : undefined);
  const maxParallelism = w.integer(call, 'maxParallelism');
  return [
    !isNamed && `.name(${stringLiteral(labelOf(call))})`,
    uid !== undefined && `.uid(${stringLiteral(uid)})`,
    uidHash && (kind !== 'sink' || isLegacy(call)) && `.setUidHash("${uidHash}")`,
    nonParallel && kind !== 'source' && '.forceNonParallel()',
    parallelism && `.setParallelism(${parallelism})`,
    maxParallelism && `.setMaxParallelism(${maxParallelism})`,
    slotSharingGroup !== undefined && `.slotSharingGroup(${stringLiteral(slotSharingGroup)})`,
    chaining === 'never' && '.disableChaining()',
    chaining === 'head' && kind !== 'sink' && '.startNewChain()',
  ].filter((made) => typeof made === 'string');
}

/** Statements for the options that only the `Transformation` takes, given the variable of the stream or sink. */
export function laterOptions(w: Writer, call: StepCall): ((variable: string) => string)[] {
  const { kind, inputs } = call;
  const { coLocationGroup, chaining } = call.options;
  if (STEPS[kind].category === 'exchange') return [];
  const strategy = (name: string) => (variable: string) =>
    `((${w.class('PhysicalTransformation')}<?>) ${variable}.getTransformation())\n        .setChainingStrategy(${w.class('ChainingStrategy')}.${name});`;
  const startsChainUnasked =
    w.release.api1 && kind === 'operator' && !chaining && inputs[0]!.output.type === 'stream' && stepBody(call);
  return [
    coLocationGroup !== undefined &&
      ((variable: string) =>
        `${variable}.getTransformation().setCoLocationGroupKey(${stringLiteral(coLocationGroup)});`),
    kind === 'sink' && chaining === 'head' && strategy('HEAD'),
    chaining === 'headWithSources' && strategy('HEAD_WITH_SOURCES'),
    startsChainUnasked && strategy('ALWAYS'),
    kind === 'source' &&
      isLegacy(call) &&
      isBounded(call) &&
      ((variable: string) =>
        `((${w.class('LegacySourceTransformation')}<?>) ${variable}.getTransformation())\n        .setBoundedness(${w.class('Boundedness')}.BOUNDED);`),
  ].filter((made) => typeof made === 'function');
}
