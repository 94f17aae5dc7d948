/** Where a change to a key of Flink's configuration goes, and under which of the key's names. */
import type { ChangeOf } from './change.ts';
import { isClusterKey } from './clusterKeys.ts';
import { SPELLINGS, spellingsOf } from './configKeys.ts';
import type { Job } from './job.ts';
import type { Setting } from './setting.ts';

type Settings = Pick<Job, 'settings' | 'version'>;

/** Whether `setting` sets `key`. A map may also be set with one key for each of its entries. */
function sets(setting: Setting, key: string): boolean {
  if (!setting.key.startsWith(`${key}.`)) return setting.key === key;
  return SPELLINGS.some(({ spelling, option }) => spelling === key && option.type === 'overrides');
}

/** The names under which the job's version reads `key`, the one that wins first. Flink 1.12 knows only former names. */
function namesOf(key: string, { version }: Settings): string[] {
  const former = SPELLINGS.find(({ spelling }) => spelling === key)?.option.deprecated?.[0];
  const names = spellingsOf(key, version);
  const isFormerAlone =
    former !== undefined && !names.includes(former) && SPELLINGS.some((other) => other.key === former);
  return isFormerAlone ? [former] : names;
}

/** The setting that would win over the job's own value for `key`, if there is one. */
export function settingAbove(job: Settings, key: string): Setting | undefined {
  const names = namesOf(key, job);
  const found = job.settings.filter((setting) => names.some((name) => sets(setting, name)));
  return (
    found.findLast(({ origin }) => origin === 'override') ??
    found.findLast((setting) => setting.origin === 'cluster' && isClusterKey(setting.key))
  );
}

/** What a change does to `job.settings`. */
export function resolveSetting(
  job: Settings,
  { key, value }: ChangeOf<'setting'>,
): { removed: Setting[]; added?: Setting } {
  if (value === null) return { removed: job.settings.filter((other) => other.origin === 'job' && sets(other, key)) };
  const origin = settingAbove(job, key)?.origin ?? 'job';
  const names = namesOf(key, job);
  const removed = job.settings.filter((other) => other.origin === origin && names.some((name) => sets(other, name)));
  // A name that is in use stays, unless it would lose to a newer one that the job or the cluster has too.
  const inUse = names.find((name) => job.settings.some((other) => other.key === name));
  const name = inUse !== undefined && (removed.length || inUse === names[0]) ? inUse : (names[0] ?? key);
  return { removed, added: { key: name, value, origin } };
}

export function settingsAfter(job: Settings, changes: readonly ChangeOf<'setting'>[]): Setting[] {
  return changes.reduce((settings, change) => {
    const { removed, added } = resolveSetting({ settings, version: job.version }, change);
    return [...settings.filter((setting) => !removed.includes(setting)), ...(added ? [added] : [])];
  }, job.settings);
}

export function renamedSettings(settings: Setting[], { key, to }: ChangeOf<'renameSetting'>): Setting[] {
  return settings.map((setting) =>
    setting.origin === 'job' && setting.key === key ? { ...setting, key: to } : setting,
  );
}
