/** Reads one value of Flink's configuration, and refuses what the job's Flink version refuses. */
import { nameOfSpace, ODD_SPACE } from '../../grammar/configLines.ts';
import type { ConfigKey, ConfigOption, FlinkConfig } from './configOptions.ts';
import { MB, MEMORY_OPTIONS } from './memoryOptions.ts';
import { VERSIONS, type FlinkVersion } from './versions.ts';
import { closest, code, grouped, listed } from '../text/wording.ts';
import { choicesOf } from './configKeys.ts';
import type { Configuration, Setting, SettingFault } from './setting.ts';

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
const ISO_DURATION = /^\+?P(?=.*\d)(?:(\d+)D)?(?:T(?=\d)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:[.,]\d{0,9})?)S)?)?$/i;

const EXPECTED = {
  integer: 'a whole number',
  number: 'a number',
  boolean: '`true` or `false`',
  duration: 'a duration such as `30 s`',
  memory: 'a size such as `512m` or `2g`',
  overrides: 'task ids with their parallelism, as in `id:4,id:8`',
};

function withUnit(text: string, factorOf: (unit: string) => number | undefined): number | undefined {
  const [, amount, unit = ''] = /^(\d+)[ \t]*(\p{L}*)$/u.exec(text) ?? [];
  const factor = factorOf(unit.toLowerCase());
  return amount === undefined || factor === undefined ? undefined : Number(amount) * factor;
}

function readDuration(text: string): number | undefined {
  const iso = ISO_DURATION.exec(text)?.slice(1);
  if (iso)
    return [86_400_000, 3_600_000, 60_000, 1000].reduce(
      (sum, factor, i) => sum + factor * Number(iso[i]?.replace(',', '.') ?? 0),
      0,
    );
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

/** What the value must be instead, and a spelling that would do, where it reads well but is past one of Flink's limits. */
function limitOn(
  key: string,
  option: ConfigOption,
  text: string,
  value: number,
  version: FlinkVersion,
): { expected: string; meant?: string } | undefined {
  const { isoDurations, shortMinutes, slotTimeoutUnits } = VERSIONS[version];
  if (option.type === 'choice') return undefined;
  if (key === 'slot.idle.timeout' && !slotTimeoutUnits && !/^\d+$/.test(text))
    return { expected: `a number of milliseconds in Flink ${version}`, meant: String(Math.round(value)) };
  if (option.type === 'duration' && !isoDurations && ISO_DURATION.test(text))
    return {
      expected: `a number with a unit in Flink ${version}`,
      meant: value % 1000 ? `${Math.round(value)} ms` : `${value / 1000} s`,
    };
  if (option.type === 'duration' && !shortMinutes && /^\d+\s*m$/i.test(text))
    return { expected: `\`min\` for minutes in Flink ${version}`, meant: `${parseInt(text)} min` };
  // Flink takes these for "not set", but then chains otherwise than without the key.
  if (key === 'parallelism.default' && (value === -1 || value === -2))
    return { expected: '1 or more for Sluice, which cannot plan a job with a negative one' };
  if (key === 'taskmanager.memory.segment-size' && !(value >= 4096 && value <= 2 ** 30 && (value & (value - 1)) === 0))
    return { expected: 'a power of two from `4kb` to `1gb`' };
  if (option.type === 'memory' && value > 2 ** 63) return { expected: "a size whose bytes fit Java's `long`" };
  if (key.endsWith('.fraction') && !(value >= 0 && Math.fround(value) < 1))
    return { expected: 'a number from 0 to less than 1' };
  const { min = -Infinity, max = option.type === 'integer' ? 2 ** 31 - 1 : Infinity } = option;
  return value < min || value > max
    ? { expected: `${EXPECTED[option.type]} from ${min} to ${grouped(max)}` }
    : undefined;
}

const subjectOf = ({ key, origin }: Setting) =>
  code(key) + { job: '', override: ', set outside the file,', cluster: ", in the cluster's configuration," }[origin];

/** Unset, and reported, where the value is wrong. */
export function readValue(
  option: ConfigOption,
  setting: Setting,
  version: FlinkVersion,
  faults: SettingFault[],
): unknown {
  const { key } = setting;
  const choices = choicesOf(option, version);
  // Java's `trim` leaves a no-break space where it is.
  const text =
    typeof setting.value === 'string'
      ? setting.value.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, '')
      : `[${setting.value.join()}]`;
  const value = convert(option, text, choices);
  const limit = typeof value === 'number' ? limitOn(key, option, text, value, version) : undefined;
  if (value !== undefined && !limit) return value;

  const expected =
    option.type === 'choice'
      ? `${listed(choices.map(code), 'or')}${option.choicesIn ? ` in Flink ${version}` : ''}`
      : (limit?.expected ?? EXPECTED[option.type]);
  const odd = ODD_SPACE.exec(text)?.[0];
  const found = odd ? `, but its value has ${nameOfSpace(odd)}` : text && `, not ${code(text)}`;
  const message = `${subjectOf(setting)} takes ${expected}${found}.`;
  const meant = odd
    ? text.replaceAll('\u200B', '').replace(/\s+/g, ' ').trim()
    : (limit?.meant ?? closest(text, choices));
  faults.push(text ? { message, setting, part: 'value', meant } : { message, setting, part: 'key' });
  return undefined;
}

/** A TaskManager does not start if the least of a part of its memory is above the most, be either only the default. */
export function checkMemoryRanges(
  config: FlinkConfig,
  sources: Configuration['configSources'],
  version: FlinkVersion,
): SettingFault[] {
  return (['network', 'jvm-overhead'] as const).flatMap((part): SettingFault[] => {
    const [least, most] = [`taskmanager.memory.${part}.min`, `taskmanager.memory.${part}.max`] as const;
    const min = config[least] ?? MEMORY_OPTIONS[least].default;
    const max =
      config[most] ??
      (most === 'taskmanager.memory.network.max' ? VERSIONS[version].mostNetworkMemory : MEMORY_OPTIONS[most].default);
    if (min <= max) return [];
    const shown = (key: ConfigKey, bytes: number) =>
      `${code(key)} (${sources[key] ? '' : 'by default '}${grouped(Math.round(bytes / MB))} MiB)`;
    return [
      {
        message: `${shown(least, min)} is above ${shown(most, max)}, so no TaskManager starts.`,
        setting: sources[least]?.origin === 'job' ? sources[least] : (sources[most] ?? sources[least]),
        part: 'value',
      },
    ];
  });
}
