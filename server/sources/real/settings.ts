/** The `config` of an imported job, in which each setting stands under one of its names only. */
import { CONFIG_OPTIONS, type ConfigOption } from '../../job/configOptions.ts';

type Settings = Record<string, string>;

const ALL_NAMES = Object.entries<ConfigOption>(CONFIG_OPTIONS).map(([key, { deprecated = [] }]) => [
  key,
  ...deprecated,
]);

const namesOf = (key: string) => ALL_NAMES.find((names) => names.includes(key)) ?? [key];

/** Only the keys that the model reads, under their present names: the others may hold secrets. */
export function knownSettings(settings: Settings): Settings {
  return Object.fromEntries(
    ALL_NAMES.filter(([key]) => namesOf(key!)[0] === key).flatMap((names) => {
      const value = names.map((name) => settings[name]).find(Boolean);
      return value ? [[names[0]!, value]] : [];
    }),
  );
}

export function overlaid(settings: Settings, winners: Settings): Settings {
  const beaten = new Set(Object.keys(winners).flatMap(namesOf));
  const kept = Object.entries(settings).filter(([key]) => key in winners || !beaten.has(key));
  return { ...Object.fromEntries(kept), ...winners };
}
