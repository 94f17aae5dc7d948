import { code, grouped } from '../text/wording.ts';
import type { ConfigKey, FlinkConfig } from './configOptions.ts';
import { MB, MEMORY_OPTIONS } from './memoryOptions.ts';
import type { Configuration, SettingFault } from './setting.ts';
import { VERSIONS, type FlinkVersion } from './versions.ts';

/** A TaskManager does not start if a part of its memory has a `min` above its `max`, even where one is the default. */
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
