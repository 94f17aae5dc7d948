/** The `config` of an imported job, in which each setting stands under one of its names only. */
import { CONFIG_OPTIONS, type ConfigOption } from '../../job/configOptions.ts';
import { configure, withOrigin, type Overrides } from '../../job/settings.ts';
import { DEFAULT_VERSION, nearestVersion } from '../../job/versions.ts';

type Settings = Record<string, string>;

const ALL_NAMES = Object.entries<ConfigOption>(CONFIG_OPTIONS).map(
  ([key, { deprecated = [] }]): [string, ...string[]] => [key, ...deprecated],
);

const namesOf = (key: string) => ALL_NAMES.find((names) => names.includes(key)) ?? [key];

/** Only the keys that the model reads, under their present names: the others may hold secrets. */
export function knownSettings(settings: Settings): Settings {
  return Object.fromEntries(
    ALL_NAMES.filter(([key]) => namesOf(key)[0] === key).flatMap((names) => {
      const value = names.map((name) => settings[name]).find(Boolean);
      return value ? [[names[0], value]] : [];
    }),
  );
}

export function overlaid(settings: Settings, winners: Settings): Settings {
  const beaten = new Set(Object.keys(winners).flatMap(namesOf));
  const kept = Object.entries(settings).filter(([key]) => key in winners || !beaten.has(key));
  return { ...Object.fromEntries(kept), ...winners };
}

export function asConfig(overrides: Overrides = []): Settings {
  return Object.fromEntries(overrides.map(({ key, value }) => [key, [value].flat().join(';')]));
}

/** A job may have set any other key for itself, and no answer shows which. */
const CLUSTER_KEY = /^(?:taskmanager|jobmanager|cluster|slot|scheduler-mode)\b/;

/** Only keys that the analysis reads, with values that it accepts, so no secret can get through. */
export function clusterConfig(entries: Overrides, release = ''): Record<string, string> {
  const version = nearestVersion(release)?.version ?? DEFAULT_VERSION;
  const candidates = entries.filter(({ key }) => CLUSTER_KEY.test(key));
  const sources = Object.values(configure(withOrigin(candidates, 'override'), version).configuration.configSources);
  return Object.fromEntries(sources.map(({ key, value }) => [key, String(value)]));
}
