/** `keyBy` and the other exchanges. */
import { chainBody, isChain, optionBody, slice, stepBody } from '../../../sources/sluice/compile/bodies.ts';
import type { StepCall } from '../../../sources/sluice/compile/program.ts';
import { argumentCommas } from '../../../text/javaText.ts';
import { inline, start, then, type Expression, type Input, type Inputs } from '../writer/expression.ts';
import { stubCall } from '../writer/stubs.ts';
import { bodyPlace, verbatim } from '../writer/userJava.ts';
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
    return Array.from(
      { length: inputs },
      () => `${stubCall(w, call, 'key', 'key selector')}, ${w.class('Types')}.STRING`,
    );
  const commas = inputs > 1 ? argumentCommas(body.code) : [];
  const parts = [-1, ...commas].map((comma, index) => verbatim(w, slice(body, comma + 1, commas[index])));
  const hasOneEach = parts.length >= inputs;
  const rest = parts.slice(hasOneEach ? inputs : 1);
  return Array.from({ length: inputs }, (_, index) => [parts[hasOneEach ? index : 0], ...rest].join(', '));
}

export function keyBy(w: Writer, call: StepCall, inputs: Inputs): Input[] {
  const chain = chainBody(call);
  const [first] = inputs;
  if (chain) return [{ ...withMode(w, call, then(first, verbatim(w, chain))), key: { from: first } }];
  const all = selectors(w, call, inputs.length);
  return inputs.map((from, index) => ({
    ...withMode(w, call, then(from, `.keyBy(${all[index]})`)),
    key: { from, selector: all[index] },
  }));
}

function partitioning(w: Writer, call: StepCall): string {
  const body = stepBody(call);
  if (body && isChain(body)) return verbatim(w, body);
  if (call.kind !== 'partitionCustom') {
    if (body)
      w.refuse(bodyPlace(call), `\`${call.kind}\` takes no Java${call.kind === 'broadcast' ? ' but `state`' : ''}.`);
    return `.${call.kind}()`;
  }
  if (!body) return `.partitionCustom(${stubCall(w, call, 'partitioner')}, ${stubCall(w, call, 'key')})`;
  return `.partitionCustom(${verbatim(w, body)}${argumentCommas(body.code).length ? '' : ', value -> value'})`;
}

export function exchange(w: Writer, call: StepCall, given: Input): Input {
  // Flink refuses to repartition a `KeyedStream`. The compiler allows it only after a `keyBy` with an exchange mode.
  const input = given.key ? start(`${w.helper('withoutKey')}(${inline(given)})`) : given;
  const state = optionBody(w.program, call, 'state');
  if (!state) return withMode(w, call, then(input, partitioning(w, call)));
  const before = call.options.exchange ? withMode(w, call, then(input, '.broadcast()')) : input;
  return { ...then(before, `.broadcast(${verbatim(w, state)})`), broadcastState: true };
}
