/** `keyBy` and the other exchanges. */
import type { StepCall } from '../../../sources/sluice/compile/program.ts';
import { isChain, optionBody, slice, stepBody } from '../../../sources/sluice/compile/bodies.ts';
import { inline, start, then, type Expression, type Input } from '../writer/expression.ts';
import { argumentCommas } from '../../../text/javaText.ts';
import type { Writer } from '../writer/writer.ts';

const modeOf = (w: Writer, { options }: StepCall) =>
  `${w.class('StreamExchangeMode')}.${options.exchange === 'blocking' ? 'BATCH' : 'PIPELINED'}`;

function withMode(w: Writer, call: StepCall, exchanged: Expression): Expression {
  const helper = call.kind === 'keyBy' ? 'keyedWithMode' : 'withExchangeMode';
  return call.options.exchange ? start(`${w.helper(helper)}(${inline(exchanged)}, ${modeOf(w, call)})`) : exchanged;
}

/** After `connect`, the body is one selector for all inputs, or one for each; the key's type may follow. */
function selectors(w: Writer, call: StepCall, inputs: number): string[] {
  const body = stepBody(call);
  if (!body)
    return Array.from({ length: inputs }, () => `${w.stub(call, 'key', 'key selector')}, ${w.class('Types')}.STRING`);
  const commas = inputs > 1 ? argumentCommas(body.code) : [];
  const parts = [-1, ...commas].map((comma, index) => w.verbatim(slice(body, comma + 1, commas[index])));
  const hasOneEach = parts.length >= inputs;
  const rest = parts.slice(hasOneEach ? inputs : 1);
  return Array.from({ length: inputs }, (_, index) => [parts[hasOneEach ? index : 0], ...rest].join(', '));
}

export function keyBy(w: Writer, call: StepCall, inputs: Input[]): Input[] {
  const body = stepBody(call);
  if (isChain(body)) return [{ ...withMode(w, call, then(inputs[0]!, w.verbatim(body!))), key: { from: inputs[0]! } }];
  return selectors(w, call, inputs.length).map((selector, index) => ({
    ...withMode(w, call, then(inputs[index]!, `.keyBy(${selector})`)),
    key: { from: inputs[index]!, selector },
  }));
}

function partitioning(w: Writer, call: StepCall): string {
  const body = stepBody(call);
  if (isChain(body)) return w.verbatim(body!);
  if (call.kind !== 'partitionCustom') {
    if (body)
      w.refuse(call.node.java!, `\`${call.kind}\` takes no Java${call.kind === 'broadcast' ? ' but `state`' : ''}.`);
    return `.${call.kind}()`;
  }
  if (!body) return `.partitionCustom(${w.stub(call, 'partitioner')}, ${w.stub(call, 'key')})`;
  return `.partitionCustom(${w.verbatim(body)}${argumentCommas(body.code).length ? '' : ', value -> value'})`;
}

export function exchange(w: Writer, call: StepCall, given: Input): Input {
  // Only a keyed stream with an exchange mode gets this far.
  const input = given.key ? start(`${w.helper('withoutKey')}(${inline(given)})`) : given;
  const state = optionBody(w.program, call, 'state');
  if (!state) return withMode(w, call, then(input, partitioning(w, call)));
  const before = call.options.exchange ? withMode(w, call, then(input, '.broadcast()')) : input;
  return { ...then(before, `.broadcast(${w.verbatim(state)})`), broadcastState: true };
}
