import type { ConfigKey, FlinkConfig } from './configOptions.ts';
import type { Origin } from './origins.ts';

/** One key of Flink's configuration, as someone set it. Its value may be a secret. */
export interface Setting {
  /** As it was spelt. */
  key: string;
  value: string | string[];
  origin: Extract<Origin, 'job' | 'override' | 'cluster'>;
}

export interface Configuration {
  /** Everything that was set, in order, whether it counts or not. */
  settings: Setting[];
  /** The one that counts for each spelling of a key, whether the model reads it or not. */
  settingsInForce: Setting[];
  /** The values that the model reads. */
  config: FlinkConfig;
  /** The setting that gave each of those. */
  configSources: Partial<Record<ConfigKey, Setting>>;
}

/** A value that the job's Flink version refuses. */
export interface SettingFault {
  message: string;
  setting?: Setting;
  part: 'key' | 'value';
  /** The value that it is likely a slip for. */
  meant?: string;
}

export const settingInForce = ({ settingsInForce }: Configuration, key: string) =>
  settingsInForce.find((setting) => setting.key === key);
