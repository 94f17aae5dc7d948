import type { Setting } from '../../job/setting.ts';

/** A key of the configuration that has no effect. */
export type IgnoredSetting = { setting: Setting } & (
  | { why: 'unknownKey'; meant?: string }
  /** `by` is the same option under a name that wins. */
  | { why: 'newerName'; by: Setting }
  | { why: 'overrideForNoTask'; id: string }
  | {
      why:
        | 'otherVersion'
        | 'readByClusterOnly'
        /** `execution.checkpointing.enabled`, which people expect to exist. */
        | 'noCheckpointSwitch'
        | 'noInterval'
        | 'batch'
        | 'notExactlyOnce'
        | 'notUnaligned'
        | 'stateOnHeap';
    }
);
