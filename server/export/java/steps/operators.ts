/** The call that adds an operator. */
import { chainBody, stepBody } from '../../../sources/sluice/compile/bodies.ts';
import type { StepCall } from '../../../sources/sluice/compile/program.ts';
import { labelOf } from '../../../sources/sluice/compile/transformations.ts';
import { stringLiteral } from '../../../text/javaText.ts';
import { sentence } from '../../../text/wording.ts';
import { argumentList, inline, start, then, type Expression, type Inputs } from '../writer/expression.ts';
import { integerOption } from '../writer/literals.ts';
import { stubCall } from '../writer/stubs.ts';
import { bodyPlace, verbatim } from '../writer/userJava.ts';
import type { Writer } from '../writer/writer.ts';
import { withIdleness } from './sources.ts';
import { chainFrom, window, windowJoin } from './windows.ts';

export interface OperatorContext {
  inputs: Inputs;
  /** `returns`, or what a stub emits. */
  type?: string;
  lateTag?: string;
}

function stubFor({ kind }: StepCall, [first, second]: Inputs): string {
  if (kind !== 'process') return second ? `co${sentence(kind)}` : kind;
  if (second?.broadcastState) return first.key ? 'keyedBroadcastProcess' : 'broadcastProcess';
  if (second) return first.key && second.key ? 'keyedCoProcess' : 'coProcess';
  return first.key ? 'keyedProcess' : 'process';
}

function transform(w: Writer, call: StepCall, { inputs, type }: OperatorContext, stream: Expression): Expression {
  const body = stepBody(call);
  const stub = ['operator', 'twoInputOperator'][inputs.length - 1] ?? 'multipleInputOperator';
  const args = argumentList(
    stringLiteral(labelOf(call)),
    type ?? `${inline(inputs[0])}.getType()`,
    body ? verbatim(w, body) : stubCall(w, call, stub),
  );
  if (inputs.length <= 2) return then(stream, `.transform(${args})`);
  const helper = w.helper(inputs.every((input) => input.key) ? 'transformAllKeyed' : 'transformAll');
  return start(`${helper}(${argumentList(args, ...inputs.map(inline))})`);
}

function async(w: Writer, call: StepCall, { inputs, type }: OperatorContext): Expression {
  const body = stepBody(call);
  const args = argumentList(
    inline(inputs[0]),
    body ? verbatim(w, body) : stubCall(w, call, 'async', 'body', type),
    `${Math.ceil(call.options.timeout ?? 0)}L`,
    `${w.class('TimeUnit')}.MILLISECONDS`,
    integerOption(w, call, 'capacity'),
  );
  const wait = start(`${w.class('AsyncDataStream')}.${call.variant}Wait(${args})`);
  return body && type ? then(wait, `.returns(${type})`) : wait;
}

export function operator(w: Writer, call: StepCall, context: OperatorContext): Expression {
  const { inputs, type, lateTag } = context;
  const [first, second] = inputs;
  const { kind } = call;
  const body = stepBody(call);
  const typed = (made: Expression) => (type ? then(made, `.returns(${type})`) : made);
  const chain = chainBody(call);
  if (kind === 'window' && second) {
    const joined = windowJoin(w, call, first, second, type);
    return chain ? typed(joined) : joined;
  }
  if (kind === 'window' || kind === 'windowAll') return typed(window(w, call, first, lateTag));
  if (chain && call.options.idleness !== undefined)
    w.refuse(bodyPlace(call), 'With `idleness`, the body must be the `WatermarkStrategy` itself.');
  if (chain) return typed(chainFrom(w, chain, inputs));
  if (kind === 'async') return async(w, call, context);
  const stream = second ? then(first, `.connect(${inline(second)})`) : first;
  if (kind === 'operator') return transform(w, call, context, stream);

  const made = body ? verbatim(w, body) : stubCall(w, call, stubFor(call, inputs));
  if (kind === 'watermarks') return then(stream, `.assignTimestampsAndWatermarks(${withIdleness(w, call, made)})`);
  if (kind === 'filter' || kind === 'reduce') return then(stream, `.${kind}(${made})`);
  return then(stream, `.${kind}(${argumentList(made, type)})`);
}
