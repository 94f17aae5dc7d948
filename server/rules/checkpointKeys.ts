/** The keys about checkpoints that rules read from the settings as they were written. */
import type { Span } from '../../grammar/syntax.ts';
import type { ConfigSetting, Program } from '../sources/sluice/compile/program.ts';
import { VERSIONS, type FlinkVersion } from '../job/versions.ts';
import { code } from '../text/wording.ts';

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

/** Each setting's names, the one that wins first. */
export function storageKeys(version: FlinkVersion) {
  const present = (...names: string[]) => (VERSIONS[version].presentKeys ? names : []);
  return {
    storage: present(`${CHECKPOINTING}storage`, 'state.checkpoint-storage'),
    directory: [...present(`${CHECKPOINTING}dir`), 'state.checkpoints.dir', 'state.backend.fs.checkpointdir'],
    backend: [...present('state.backend.type'), 'state.backend'],
    incremental: [...present(`${CHECKPOINTING}incremental`), 'state.backend.incremental'],
  };
}

export const settingOf = ({ settings }: Program, names: string[]) =>
  names.map((key) => settings.get(key)).find(Boolean);

const PLACES = { job: '', override: ', set outside the file', cluster: " in the cluster's configuration" };

/** The key, and where it stands if that is not in the file. */
export const named = ({ key, origin }: ConfigSetting) => code(key) + PLACES[origin];

export const spanOfSetting = ({ entry }: ConfigSetting, part: 'keySpan' | 'valueSpan'): Span =>
  entry?.[part] ?? { start: 0, end: 0 };
