/** Adds, replaces and removes exchanges. Each of these can make the next operator keyed, or no longer so. */
import type { ChangeOf } from './change.ts';
import type { Operator, Partition, Partitioner, Transformation } from './job.ts';

/** Whether it is a `keyBy`, and so gives a `KeyedStream`. */
export const isKeyBy = (t: Transformation | undefined) =>
  t?.type === 'partition' && t.partitioner === 'HASH' && !t.generated;

export const isBroadcastState = (t: Transformation | undefined) =>
  t?.type === 'partition' && t.implementation?.broadcastState !== undefined;

/** What the operator's call was given. An exchange that Flink puts in before the operator is looked through. */
export function givenTo(all: readonly Transformation[], { inputs }: Operator): (Transformation | undefined)[] {
  return inputs.map((input) => {
    const t = all[input];
    return t?.type === 'partition' && t.generated ? all[t.input] : t;
  });
}

/** Flink merges a window join's inputs itself, so the operator reads a union that its own call made. */
export const isWindowJoin = (all: readonly Transformation[], operator: Operator) =>
  givenTo(all, operator).some((t) => t?.type === 'union' && t.call === operator.call);

function rekeyed(all: Transformation[]): Transformation[] {
  return all.map((t) => {
    if (t.type !== 'operator' || t.role === 'tagger' || isWindowJoin(all, t)) return t;
    const given = givenTo(all, t);
    const keyed = isKeyBy(given[0]) && given.every((input) => isKeyBy(input) || isBroadcastState(input));
    if (keyed === t.keyed) return t;
    return { ...t, keyed, stateful: t.statefulWithoutKey === undefined ? t.stateful : keyed || t.statefulWithoutKey };
  });
}

function rewired(t: Transformation, placeOf: (input: number) => number): Transformation {
  return 'inputs' in t ? { ...t, inputs: t.inputs.map(placeOf) } : { ...t, input: placeOf(t.input) };
}

/** A `keyBy` that a change makes has no key yet: the user has to write one. */
const partitioning = (partitioner: Partitioner): Pick<Partition, 'partitioner' | 'keys' | 'implementation'> => ({
  partitioner,
  keys: undefined,
  implementation: partitioner === 'HASH' ? { keys: [{ fields: [] }] } : undefined,
});

export function addExchange(all: Transformation[], change: ChangeOf<'addExchange'>): Transformation[] {
  const { call, input, partitioner } = change;
  // The call's first transformation is its operator, or the exchange that Flink puts before a `windowAll`.
  const at = all.findIndex((t) => t.call === call);
  const first = all[at];
  if (!first) return all;
  const from = ('inputs' in first ? first.inputs : [first.input])[input];
  if (from === undefined) return all;
  return rekeyed([
    ...all.slice(0, at),
    { type: 'partition', call: `before ${call} ${input}`, input: from, ...partitioning(partitioner) },
    'inputs' in first ? { ...first, inputs: first.inputs.with(input, at) } : { ...first, input: at },
    ...all.slice(at + 1).map((later) => rewired(later, (place) => (place < at ? place : place + 1))),
  ]);
}

export function replaceExchange(all: Transformation[], change: ChangeOf<'replaceExchange'>): Transformation[] {
  const { call, partitioner } = change;
  const isReplaced = (t: Transformation): t is Partition =>
    t.call === call && t.type === 'partition' && t.partitioner !== partitioner;
  return rekeyed(all.map((t) => (isReplaced(t) ? { ...t, ...partitioning(partitioner) } : t)));
}

export function removeExchange(all: Transformation[], { call }: ChangeOf<'removeExchange'>): Transformation[] {
  const kept: Transformation[] = [];
  const places: number[] = [];
  const placeOf = (place: number) => places[place] ?? place;
  for (const t of all)
    places.push(t.call === call && t.type === 'partition' ? placeOf(t.input) : kept.push(rewired(t, placeOf)) - 1);
  return rekeyed(kept);
}

export function removeExchangeMode(all: Transformation[], { call }: ChangeOf<'removeExchangeMode'>): Transformation[] {
  return all.map((t) =>
    t.call === call && t.type === 'partition' && !t.generated ? { ...t, exchange: undefined } : t,
  );
}
