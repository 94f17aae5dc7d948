/** The keys about checkpoints that are read as they were written, because `CONFIG_OPTIONS` does not have them. */
import { settingInForce, type Configuration, type Setting } from './setting.ts';
import { VERSIONS, type FlinkVersion } from './versions.ts';

export const CHECKPOINTING = 'execution.checkpointing.';

const under = (names: string) => new Set(names.split(/\s+/).map((name) => CHECKPOINTING + name));

const ALWAYS = `alignment-timeout externalized-checkpoint-retention interval max-concurrent-checkpoints min-pause mode
  snapshot-compression timeout tolerable-failed-checkpoints unaligned unaligned.forced`;

const FORMER = under(`${ALWAYS} prefer-checkpoint-for-recovery`);

const PRESENT = under(`${ALWAYS} aligned-checkpoint-timeout approximate-local-recovery checkpoints-after-tasks-finish
  checkpoints-after-tasks-finish.enabled cleaner.parallel-mode create-subdir data-inline-threshold dir
  file-merging.across-checkpoint-boundary file-merging.enabled file-merging.max-file-size
  file-merging.max-space-amplification file-merging.max-subtasks-per-file file-merging.pool-blocking force incremental
  interval-during-backlog local-backup.dirs local-backup.enabled num-retained recover-without-channel-state.checkpoint-id
  savepoint-dir storage unaligned.enabled unaligned.interruptible-timers.enabled
  unaligned.max-subtasks-per-channel-state-file write-buffer-size`);

/** Every key under `execution.checkpointing` that the version may read. */
export const checkpointKeys = (version: FlinkVersion): ReadonlySet<string> =>
  VERSIONS[version].presentKeys ? PRESENT : FORMER;

type StorageKeys = Record<'storage' | 'backend' | 'incremental', string[]> & { directory: [string, ...string[]] };

const FORMER_STORAGE: StorageKeys = {
  storage: [],
  directory: ['state.checkpoints.dir', 'state.backend.fs.checkpointdir'],
  backend: ['state.backend'],
  incremental: ['state.backend.incremental'],
};

const PRESENT_STORAGE: StorageKeys = {
  storage: [`${CHECKPOINTING}storage`, 'state.checkpoint-storage'],
  directory: [`${CHECKPOINTING}dir`, ...FORMER_STORAGE.directory],
  backend: ['state.backend.type', ...FORMER_STORAGE.backend],
  incremental: [`${CHECKPOINTING}incremental`, ...FORMER_STORAGE.incremental],
};

/** Each setting's names, the one that wins first. */
export const storageKeys = (version: FlinkVersion) =>
  VERSIONS[version].presentKeys ? PRESENT_STORAGE : FORMER_STORAGE;

/** The setting under the first of `names` that is set. */
export const firstSetting = (job: Configuration, names: string[]) =>
  names.map((name) => settingInForce(job, name)).find(Boolean);

/** A value as Flink compares it with its choices. Empty where the key is not set. */
export const plainValue = (setting: Setting | undefined) =>
  String(setting?.value ?? '')
    .trim()
    .toLowerCase();
