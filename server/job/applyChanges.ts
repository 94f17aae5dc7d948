import type { Change } from './change.ts';
import { spellingsOf } from './configKeys.ts';
import type { Job, Operator, Transformation } from './job.ts';
import { configure } from './settings.ts';

type ChangeOf<Type extends Change['type']> = Extract<Change, { type: Type }>;

function withValues(operator: Operator, { role = 'writer', set }: ChangeOf<'operator'>): Operator {
  const values = Object.entries(set).map(([key, value]) => [key, value ?? undefined]);
  const changed: Operator = { ...operator, ...Object.fromEntries(values) };
  const isCommitter = operator.role === 'committer';
  if (isCommitter && set.uid) changed.uid = `Sink Committer: ${set.uid}`;
  if (isCommitter !== (role === 'committer')) changed.uidHash = operator.uidHash;
  return changed;
}

function rewired(transformation: Transformation, placeOf: (input: number) => number): Transformation {
  return 'inputs' in transformation
    ? { ...transformation, inputs: transformation.inputs.map(placeOf) }
    : { ...transformation, input: placeOf(transformation.input) };
}

function addExchange(all: Transformation[], { call, input, partitioner }: ChangeOf<'addExchange'>): Transformation[] {
  const at = all.findIndex((t) => t.call === call && t.type === 'operator');
  const consumer = all[at];
  const from = consumer?.type === 'operator' ? consumer.inputs[input] : undefined;
  if (consumer?.type !== 'operator' || from === undefined) return all;
  return [
    ...all.slice(0, at),
    { type: 'partition', call: `before ${call} ${input}`, input: from, partitioner },
    { ...consumer, inputs: consumer.inputs.with(input, at) },
    ...all.slice(at + 1).map((later) => rewired(later, (place) => (place < at ? place : place + 1))),
  ];
}

function removeExchange(all: Transformation[], { call }: ChangeOf<'removeExchange'>): Transformation[] {
  const kept: Transformation[] = [];
  const places: number[] = [];
  const placeOf = (place: number) => places[place] ?? place;
  for (const t of all)
    places.push(t.call === call && t.type === 'partition' ? placeOf(t.input) : kept.push(rewired(t, placeOf)) - 1);
  return kept;
}

function withSetting(job: Job, { key, value }: ChangeOf<'setting'>): Job {
  const replaced = value === null ? [key] : spellingsOf(key, job.version);
  const settings = job.settings.filter((other) => other.origin !== 'job' || !replaced.includes(other.key));
  if (value !== null) settings.push({ key, value, origin: 'job' });
  return { ...job, ...configure(settings, job.version).configuration };
}

function applyChange(job: Job, change: Exclude<Change, { type: 'operator' }>): Job {
  const all = job.transformations;
  switch (change.type) {
    case 'addExchange':
      return { ...job, transformations: addExchange(all, change) };
    case 'removeExchange':
      return { ...job, transformations: removeExchange(all, change) };
    case 'replaceExchange': {
      const { call, partitioner } = change;
      return {
        ...job,
        transformations: all.map((t) => (t.call === call && t.type === 'partition' ? { ...t, partitioner } : t)),
      };
    }
    case 'setting':
      return withSetting(job, change);
    case 'taskManagers': {
      const origins = { ...job.origins, taskManagers: change.count === null ? 'unknown' : 'override' } as const;
      return { ...job, taskManagers: change.count ?? undefined, origins };
    }
  }
}

/** The job that its source would give once the changes are written there. A change to a call that is gone does nothing. */
export function applyChanges(job: Job, changes: readonly Change[]): Job {
  const byCall = new Map<string, ChangeOf<'operator'>[]>();
  for (const change of changes)
    if (change.type === 'operator') byCall.set(change.call, [...(byCall.get(change.call) ?? []), change]);
    else job = applyChange(job, change);
  // A window join's maps are made by its call, but nothing that is set on the call reaches them.
  const transformations = job.transformations.map((t) =>
    t.type === 'operator' && t.role !== 'tagger' ? (byCall.get(t.call) ?? []).reduce(withValues, t) : t,
  );
  return { ...job, transformations, isAsReported: job.isAsReported && !changes.length };
}
