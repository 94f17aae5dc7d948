/** Reads the keys that the model knows, the way Flink's `Configuration` does. */
import { isClusterKey } from './clusterKeys.ts';
import { CONFIG_OPTIONS, type ConfigKey, type ConfigOption, type FlinkConfig } from './configOptions.ts';
import type { FlinkVersion } from './versions.ts';
import { isReadBy } from './configKeys.ts';
import { checkMemoryRanges, readValue } from './configValues.ts';
import type { Configuration, Setting, SettingFault } from './setting.ts';

/** Settings from outside the file. Later ones win. */
export type Overrides = readonly Pick<Setting, 'key' | 'value'>[];

/** What the user says about a job from outside its source. */
export interface Surroundings {
  /** A Flink release to analyse for, in place of the job's own. */
  version?: string;
  /** How many TaskManagers the cluster has, in place of what the source says. */
  taskManagers?: number;
  /** They win over everything else. */
  overrides?: Overrides;
  /** The cluster's own file. The job's settings win over it, except for keys that only a cluster reads. */
  cluster?: Overrides;
}

/** A map-valued key may also be written as one key per entry. */
function gatherMap(key: string, layer: Map<string, Setting>): Setting | undefined {
  const parts = [...layer.values()].filter((part) => part.key.startsWith(`${key}.`));
  return (
    parts[0] && {
      ...parts[0],
      key,
      value: parts.map((part) => `${part.key.slice(key.length + 1)}:${String(part.value)}`).join(),
    }
  );
}

type Layer = Map<string, Setting>;

function find(key: string, option: ConfigOption, layer: Layer): Setting | undefined {
  const written = [key, ...(option.deprecated ?? [])].map((spelling) => layer.get(spelling)).find(Boolean);
  return written ?? (option.type === 'overrides' ? gatherMap(key, layer) : undefined);
}

export const withOrigin = (given: Overrides, origin: Setting['origin']): Setting[] =>
  given.map(({ key, value }) => ({ key, value, origin }));

export function configure(all: Setting[], version: FlinkVersion) {
  const layerOf = (origin: Setting['origin']): Layer =>
    new Map(all.filter((setting) => setting.origin === origin).map((setting) => [setting.key, setting]));
  const [ofJob, given, ofCluster] = [layerOf('job'), layerOf('override'), layerOf('cluster')];
  const faults: SettingFault[] = [];
  const clusterOnly: Layer = new Map([...ofCluster].filter(([key]) => isClusterKey(key)));
  // Flink merges the two before it looks for a key, so the cluster's present name beats a job's older one.
  const merged: Layer = new Map([...ofCluster, ...ofJob]);
  const settings: Layer = new Map([...merged, ...clusterOnly, ...given]);
  const config: FlinkConfig = {};
  const configSources: Configuration['configSources'] = {};
  for (const [key, option] of Object.entries(CONFIG_OPTIONS) as [ConfigKey, ConfigOption][]) {
    if (!isReadBy(version, option)) continue;
    const overriding = find(key, option, given) ?? find(key, option, clusterOnly);
    // Otherwise the file's present name would beat the winner's older one once Flink reads both.
    if (overriding)
      for (const spelling of [key, ...(option.deprecated ?? [])])
        if (settings.get(spelling)?.origin !== overriding.origin) settings.delete(spelling);
    const isMap = option.type === 'overrides';
    const source = overriding ?? (isMap ? find(key, option, ofJob) : undefined) ?? find(key, option, merged);
    let value = source && readValue(option, source, version, faults);
    if (value === undefined) continue;
    // The cluster's parallelism overrides stay in force for the tasks that the job's own do not name.
    const inherited = isMap && source?.origin !== 'cluster' && find(key, option, ofCluster);
    if (inherited) value = Object.assign({}, readValue(option, inherited, version, faults), value);
    Object.assign(config, { [key]: value });
    configSources[key] = source;
  }
  faults.push(...checkMemoryRanges(config, configSources, version));
  const configuration: Configuration = {
    settings: all,
    settingsInForce: [...settings.values()],
    config,
    configSources,
  };
  return { configuration, faults };
}
