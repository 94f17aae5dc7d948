/** Reads the keys that the model knows, the way Flink's `Configuration` does. */
import type { ConfigEntry } from '../../grammar/syntax.ts';
import { isClusterKey } from '../flink/clusterKeys.ts';
import { CONFIG_OPTIONS, type ConfigKey, type ConfigOption, type FlinkConfig } from '../flink/configOptions.ts';
import type { FlinkVersion } from '../flink/versions.ts';
import { closest, code, grouped, listed } from '../wording.ts';
import { choicesOf, isReadBy } from './configKeys.ts';
import type { ConfigSetting, Problem, Program } from './program.ts';
import { suggesting } from './scope.ts';

/** Settings from outside the file. Later ones win. */
export type Overrides = readonly Pick<ConfigSetting, 'key' | 'value'>[];

export interface OutsideConfig {
  /** They win over everything else. */
  overrides?: Overrides;
  /** The cluster's own file. The job's settings win over it, except for keys that only a cluster reads. */
  cluster?: Overrides;
}

const MEMORY_UNITS = [
  /^(?:|b|bytes)$/,
  /^(?:kb?|kibibytes)$/,
  /^(?:mb?|mebibytes)$/,
  /^(?:gb?|gibibytes)$/,
  /^(?:tb?|tebibytes)$/,
];
const TIME_UNITS: [RegExp, number][] = [
  [/^(?:ns|nanos?|nanoseconds?)$/, 1e-6],
  [/^(?:µs|micros?|microseconds?)$/, 1e-3],
  [/^(?:|ms|millis?|milliseconds?)$/, 1],
  [/^(?:s|secs?|seconds?)$/, 1000],
  [/^(?:m|min|minutes?)$/, 60_000],
  [/^(?:h|hours?)$/, 3_600_000],
  [/^(?:d|days?)$/, 86_400_000],
];
const ISO_DURATION = /^P(?=.*\d)(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/i;

const EXPECTED = {
  integer: 'a whole number',
  number: 'a number',
  boolean: '`true` or `false`',
  duration: 'a duration such as `30 s`',
  memory: 'a size such as `512m` or `2g`',
  overrides: 'task ids with their parallelism, as in `id:4,id:8`',
};

function withUnit(text: string, factorOf: (unit: string) => number | undefined): number | undefined {
  const [, amount, unit = ''] = /^(\d+)\s*(\p{L}*)$/u.exec(text) ?? [];
  const factor = factorOf(unit.toLowerCase());
  return amount === undefined || factor === undefined ? undefined : Number(amount) * factor;
}

function readDuration(text: string): number | undefined {
  const iso = ISO_DURATION.exec(text)?.slice(1);
  if (iso)
    return [86_400_000, 3_600_000, 60_000, 1000].reduce((sum, factor, i) => sum + factor * Number(iso[i] ?? 0), 0);
  return withUnit(text, (unit) => TIME_UNITS.find(([pattern]) => pattern.test(unit))?.[1]);
}

function readOverrides(text: string): Record<string, number> | undefined {
  const pairs = text
    .replace(/^\{|\}$/g, '')
    .split(',')
    .filter((pair) => pair.trim());
  const matches = pairs.map((pair) => /^\s*["']?([\da-f]{32})["']?\s*:\s*["']?([1-9]\d{0,8})["']?\s*$/.exec(pair));
  return matches.every((match) => match !== null)
    ? Object.fromEntries(matches.map(([, id, value]) => [id!, Number(value)]))
    : undefined;
}

function convert(option: ConfigOption, text: string, choices: readonly string[]): unknown {
  switch (option.type) {
    case 'choice':
      return choices.find((choice) => choice.toLowerCase() === text.toLowerCase());
    case 'boolean':
      return /^(?:true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined;
    case 'integer':
      return /^[+-]?\d+$/.test(text) ? Number(text) : undefined;
    case 'number':
      return /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?[fd]?$/i.test(text) ? parseFloat(text) : undefined;
    case 'duration':
      return readDuration(text);
    case 'memory':
      return withUnit(
        text,
        (unit) => MEMORY_UNITS.flatMap((pattern, power) => (pattern.test(unit) ? [1024 ** power] : []))[0],
      );
    case 'overrides':
      return readOverrides(text);
  }
}

function readValue(option: ConfigOption, setting: ConfigSetting, version: FlinkVersion, problems: Problem[]): unknown {
  const choices = choicesOf(option, version);
  const text = typeof setting.value === 'string' ? setting.value.trim() : `[${setting.value.join()}]`;
  const value = convert(option, text, choices);
  const { min = -Infinity, max = option.type === 'integer' ? 2 ** 31 - 1 : Infinity } =
    option.type === 'choice' ? {} : option;
  if (value !== undefined && (typeof value !== 'number' || (value >= min && value <= max))) return value;

  const expected =
    option.type === 'choice'
      ? `${listed(choices.map(code), 'or')}${option.choicesIn ? ` in Flink ${version}` : ''}`
      : EXPECTED[option.type] + (value === undefined ? '' : ` from ${min} to ${grouped(max)}`);
  const { entry } = setting;
  const message = `${code(setting.key)}${entry ? '' : ', set outside the file,'} takes ${expected}${text && `, not ${code(text)}`}.`;
  const problem: Problem = {
    code: 'invalid-config',
    message,
    span: (text ? entry?.valueSpan : entry?.keySpan) ?? { start: 0, end: 0 },
  };
  problems.push(suggesting(problem, entry && text ? closest(text, choices) : undefined));
  return undefined;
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
  return { config, configSources, settings };
}
