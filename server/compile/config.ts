/** Reads the keys that the model knows, the way Flink's `Configuration` does. */
import type { ConfigEntry } from '../../grammar/syntax.ts';
import { isClusterKey } from '../flink/clusterKeys.ts';
import { CONFIG_OPTIONS, type ConfigKey, type ConfigOption, type FlinkConfig } from '../flink/configOptions.ts';
import type { FlinkVersion } from '../flink/versions.ts';
import { isReadBy } from './configKeys.ts';
import { checkMemoryRanges, readValue } from './configValues.ts';
import type { ConfigSetting, Problem, Program } from './program.ts';

/** Settings from outside the file. Later ones win. */
export type Overrides = readonly Pick<ConfigSetting, 'key' | 'value'>[];

export interface OutsideConfig {
  /** They win over everything else. */
  overrides?: Overrides;
  /** The cluster's own file. The job's settings win over it, except for keys that only a cluster reads. */
  cluster?: Overrides;
}

/** A map-valued key may also be written as one key per entry. */
function gatherMap(key: string, layer: Map<string, ConfigSetting>): ConfigSetting | undefined {
  const parts = [...layer.values()].filter((part) => part.key.startsWith(`${key}.`));
  return (
    parts[0] && {
      ...parts[0],
      key,
      value: parts.map((part) => `${part.key.slice(key.length + 1)}:${String(part.value)}`).join(),
    }
  );
}

type Layer = Map<string, ConfigSetting>;

function find(key: string, option: ConfigOption, layer: Layer): ConfigSetting | undefined {
  const written = [key, ...(option.deprecated ?? [])].map((spelling) => layer.get(spelling)).find(Boolean);
  return written ?? (option.type === 'overrides' ? gatherMap(key, layer) : undefined);
}

export function readConfig(
  entries: ConfigEntry[],
  overrides: Overrides,
  version: FlinkVersion,
  problems: Problem[],
  cluster: Overrides = [],
) {
  const layerOf = (given: Overrides, origin: ConfigSetting['origin']): Layer =>
    new Map(given.map(({ key, value }) => [key, { key, value, origin }]));
  const inFile: Layer = new Map(
    entries.map((entry) => [entry.key, { key: entry.key, value: entry.value, origin: 'file', entry }]),
  );
  const [given, ofCluster] = [layerOf(overrides, 'set'), layerOf(cluster, 'cluster')];
  const clusterOnly: Layer = new Map([...ofCluster].filter(([key]) => isClusterKey(key)));
  // Flink merges the two before it looks for a key, so the cluster's present name beats a job's older one.
  const merged: Layer = new Map([...ofCluster, ...inFile]);
  const settings: Layer = new Map([...merged, ...clusterOnly, ...given]);
  const config: FlinkConfig = {};
  const configSources: Program['configSources'] = {};
  for (const [key, option] of Object.entries(CONFIG_OPTIONS) as [ConfigKey, ConfigOption][]) {
    if (!isReadBy(version, option)) continue;
    const overriding = find(key, option, given) ?? find(key, option, clusterOnly);
    // Otherwise the file's present name would beat the winner's older one once Flink reads both.
    if (overriding)
      for (const spelling of [key, ...(option.deprecated ?? [])])
        if (settings.get(spelling)?.origin !== overriding.origin) settings.delete(spelling);
    const isMap = option.type === 'overrides';
    const source = overriding ?? (isMap ? find(key, option, inFile) : undefined) ?? find(key, option, merged);
    let value = source && readValue(option, source, version, problems);
    if (value === undefined) continue;
    // The cluster's parallelism overrides stay in force for the tasks that the job's own do not name.
    const inherited = isMap && source?.origin !== 'cluster' && find(key, option, ofCluster);
    if (inherited) value = Object.assign({}, readValue(option, inherited, version, problems), value);
    Object.assign(config, { [key]: value });
    configSources[key] = source;
  }
  problems.push(...checkMemoryRanges(config, configSources, version));
  return { config, configSources, settings };
}
