/** What each DataStream call adds to the job, including the operators and exchanges that Flink puts in by itself. */
import { STEPS, type Kind } from '../../../../grammar/catalogue.ts';
import { namesChangelog } from '../../../flink/changelog.ts';
import type { Operator, Partitioner, Transformation } from '../../../job/job.ts';
import { blankOperator } from './blankOperator.ts';
import type { DataStream, StepCall, Stream } from './program.ts';

/** Appends a transformation to the job and gives its index. Its `call` is filled in once all calls are known. */
export type Add = (transformation: Transformation) => number;

const PARTITIONERS: Partial<Record<Kind, Partitioner>> = {
  keyBy: 'HASH',
  forward: 'FORWARD',
  rebalance: 'REBALANCE',
  rescale: 'RESCALE',
  shuffle: 'SHUFFLE',
  broadcast: 'BROADCAST',
  global: 'GLOBAL',
  partitionCustom: 'CUSTOM',
};

const ALWAYS_STATEFUL = new Set<Kind>(['reduce', 'window', 'windowAll', 'async']);

/** A lambda or method reference, perhaps behind a cast. It cannot be a `RichFunction` or a `CheckpointedFunction`. */
const LAMBDA = /^\s*(?:\([^()]*\)\s*)?(?:(?:[\p{L}\d_$]+|\([^()]*\))\s*->|[\p{L}\d_$.<>]+::[\p{L}\d_$]+\s*$)/u;

export const isLegacy = ({ variant, options }: StepCall) =>
  variant === 'socket' || variant === 'print' || options.legacy === true;

export const hasCommitter = (call: StepCall) =>
  call.kind === 'sink' &&
  !isLegacy(call) &&
  (call.variant === 'file' || call.variant === 'kafka' || call.options.committer === true);

export const isNonParallel = ({ kind, variant, options }: StepCall) =>
  kind === 'windowAll' || variant === 'socket' || options.nonParallel === true;

export const isBounded = (call: StepCall) =>
  call.variant !== 'socket' && (call.options.bounded ?? (call.variant !== 'kafka' && !isLegacy(call)));

export const labelOf = ({ options, node, kind }: StepCall) => options.label ?? node.name?.text ?? kind;

function isStateful(call: StepCall, inputs: DataStream[], keyed: boolean): Operator['stateful'] {
  const { kind, variant, options } = call;
  if (options.stateful) return options.stateful === 'unknown' ? 'unknown' : options.stateful === 'true';
  if (kind === 'source') return variant !== 'socket';
  if (ALWAYS_STATEFUL.has(kind) || hasCommitter(call) || inputs.some((input) => input.broadcastState)) return true;
  // A keyed stream only allows state: Flink writes nothing for an operator that registers none.
  if (variant === 'print' || variant === 'discard' || kind === 'watermarks') return false;
  const body = call.node.java?.code;
  if (kind === 'process') return keyed || 'unknown';
  if (kind === 'operator' || kind === 'sink') return (keyed && body === undefined) || 'unknown';
  return body === undefined ? keyed : !LAMBDA.test(body) && 'unknown';
}

/** `Operator.statefulWithoutKey` for an operator of the step. */
export function statefulWithoutKey(call: StepCall): Operator['statefulWithoutKey'] {
  // A body settles it alike with and without a key, except for a process function.
  if (call.node.java && call.kind !== 'process') return undefined;
  const inputs = call.streams;
  const without = isStateful(call, inputs, false);
  return without !== true && isStateful(call, inputs, true) === true ? without : undefined;
}

/** No import shows what an operator's code keeps, so there only the kinds that settle it have a default. */
export function isStatefulUnknownInImport({ kind, variant, options }: StepCall, { role }: Operator): boolean {
  if (options.stateful || role === 'tagger' || role === 'committer' || ALWAYS_STATEFUL.has(kind)) return false;
  return kind !== 'watermarks' && variant !== 'print' && variant !== 'socket';
}

const known = (inputs: (number | undefined)[]) =>
  inputs.every((input) => input !== undefined) ? inputs : inputs.filter((input) => input !== undefined);

function operatorOf(call: StepCall, role: Operator['role'], name: string, inputs: DataStream[]): Operator {
  const { kind, options, node } = call;
  const places = known(inputs.map((input) => input.transformation));
  const operator = blankOperator(role, kind, name, node.name?.text ?? labelOf(call), places);
  operator.parallelism = options.parallelism;
  operator.followsInput = kind === 'watermarks';
  operator.nonParallel = isNonParallel(call);
  operator.maxParallelism = operator.nonParallel && kind !== 'source' ? 1 : options.maxParallelism;
  operator.uid = options.uid;
  operator.uidHash = options.uidHash;
  operator.id = options.id;
  operator.observedMaxParallelism = options.observedMaxParallelism;
  operator.slotSharingGroup = options.slotSharingGroup;
  operator.coLocationGroup = options.coLocationGroup;
  operator.chaining = options.chaining;
  operator.legacySource = role === 'source' && isLegacy(call);
  operator.yields = kind === 'async' || role === 'writer';
  operator.keyed = inputs[0]?.keyed !== undefined && inputs.every((input) => input.keyed ?? input.broadcastState);
  operator.stateful = isStateful(call, inputs, operator.keyed);
  operator.duration = options.duration === undefined ? undefined : options.duration / 1000;
  return operator;
}

function addSource(call: StepCall, add: Add): number {
  const source = operatorOf(call, 'source', `Source: ${labelOf(call)}`, []);
  source.bounded = isBounded(call);
  source.changelog = namesChangelog(labelOf(call), call.node.java?.code, ...(call.options.observedState ?? []));
  return add(source);
}

function addSink(call: StepCall, input: DataStream, add: Add): void {
  const label = labelOf(call);
  if (isLegacy(call)) return void add(operatorOf(call, 'sink', `Sink: ${label}`, [input]));
  const writer = add(operatorOf(call, 'writer', `${label}: Writer`, [input]));
  if (!hasCommitter(call)) return;
  const committer = operatorOf(call, 'committer', `${label}: Committer`, [input]);
  committer.inputs = [
    add({ type: 'partition', call: '', input: writer, partitioner: 'FORWARD', exchange: 'blocking', generated: true }),
  ];
  if (committer.uid !== undefined) committer.uid = `Sink Committer: ${committer.uid}`;
  committer.uidHash = call.options.committerUidHash;
  committer.id = undefined;
  committer.keyed = false;
  committer.duration = undefined;
  add(committer);
}

/** `CoGroupedStreams`: each side is tagged by a map, and their union is keyed again. */
function tagAndMerge(window: Operator, inputs: DataStream[], add: Add): number[] {
  const { kind, handle } = window;
  const taggers = known(inputs.map((input) => input.keyed?.from ?? input.transformation)).map((input) => {
    const tagger = blankOperator('tagger', kind, 'Map', handle, [input]);
    tagger.followsInput = true;
    return add(tagger);
  });
  return [add({ type: 'union', call: '', inputs: taggers })];
}

function addOperator(call: StepCall, inputs: DataStream[], add: Add): number {
  const operator = operatorOf(call, 'operator', labelOf(call), inputs);
  const isJoin = call.kind === 'window' && inputs.length > 1;
  if (isJoin) operator.inputs = tagAndMerge(operator, inputs, add);
  if (isJoin || call.kind === 'windowAll')
    operator.inputs = operator.inputs.map((input) =>
      add({ type: 'partition', call: '', input, partitioner: 'HASH', generated: true }),
    );
  return add(operator);
}

function addExchange(call: StepCall, { transformation: from }: DataStream, add: Add): DataStream {
  const { kind, options } = call;
  return {
    type: 'stream',
    transformation:
      from === undefined
        ? from
        : add({
            type: 'partition',
            call: '',
            input: from,
            partitioner: PARTITIONERS[kind]!,
            exchange: options.exchange,
          }),
    keyed: kind === 'keyBy' ? { by: call, from } : undefined,
    broadcastState: options.state !== undefined,
  };
}

export function addTransformations(call: StepCall, add: Add): Stream {
  const inputs = call.streams;
  switch (STEPS[call.kind].category) {
    case 'source':
      return { type: 'stream', transformation: addSource(call, add) };
    case 'operator':
      return { type: 'stream', transformation: addOperator(call, inputs, add) };
    case 'exchange': {
      const outputs = inputs.map((input) => addExchange(call, input, add));
      return outputs.length > 1 ? { type: 'connected', inputs: outputs } : outputs[0]!;
    }
    case 'sink':
      addSink(call, inputs[0]!, add);
      return { type: 'ended' };
  }
}
