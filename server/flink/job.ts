/**
 * A DataStream program as Flink's API leaves it: a list of `Transformation`s and a `Configuration`.
 * It is plain data, so it can cross to the panel, which plans it again for itself.
 */
import type { FlinkConfig } from './configOptions.ts';
import type { FlinkVersion } from './versions.ts';

export type Partitioner = 'FORWARD' | 'REBALANCE' | 'RESCALE' | 'SHUFFLE' | 'BROADCAST' | 'GLOBAL' | 'HASH' | 'CUSTOM';

export type ExchangeMode = 'pipelined' | 'blocking';

export type ImportFormat = 'executionPlan' | 'restPlan' | 'restJob' | 'jar';

export interface Operator {
  type: 'operator';
  /** A `sink` is a `SinkFunction`; a `tagger` is one of the maps that Flink puts before a window join. */
  role: 'source' | 'operator' | 'tagger' | 'sink' | 'writer' | 'committer';
  /** The kind of step that made it. */
  kind: string;
  /** Flink's name for it, such as `Source: lines`. */
  name: string;
  /** What messages and `--fail` call it: the step's name, else its label or kind. */
  handle: string;
  /** Indices of earlier transformations, one per input. */
  inputs: number[];
  parallelism?: number;
  /** Without a parallelism of its own, it takes that of its input. */
  followsInput?: boolean;
  nonParallel?: boolean;
  maxParallelism?: number;
  uid?: string;
  uidHash?: string;
  /** As seen in a real job. */
  id?: string;
  observedMaxParallelism?: number;
  slotSharingGroup?: string;
  coLocationGroup?: string;
  chaining?: 'head' | 'never';
  legacySource?: boolean;
  /** Needs the mailbox (`YieldingOperatorFactory`), which a legacy source's thread does not give it. */
  yields?: boolean;
  /** Sources only. */
  bounded?: boolean;
  keyed: boolean;
  stateful: boolean | 'unknown';
  /** One subtask's run time in seconds. */
  duration?: number;
}

export interface Partition {
  type: 'partition';
  input: number;
  partitioner: Partitioner;
  exchange?: ExchangeMode;
  /** Flink put it in itself, as between a Writer and its Committer. */
  generated?: boolean;
}

export interface Union {
  type: 'union';
  inputs: number[];
}

export interface SideOutput {
  type: 'sideOutput';
  input: number;
  tag: string;
}

export type Transformation = Operator | Partition | Union | SideOutput;

export interface Job {
  name?: string;
  version: FlinkVersion;
  /** Unset: as many as the job needs. */
  taskManagers?: number;
  /** What this format does not carry is unknown rather than absent. */
  imported?: ImportFormat;
  /** `config` includes the cluster's own file, so a key that is not there has Flink's default. */
  knowsCluster?: boolean;
  config: FlinkConfig;
  /** In the order of the calls that made them. */
  transformations: Transformation[];
}

/** Imported from a format that lacks most settings, so that a job's chains and exchanges are not the author's words. */
export function isFromPlan({ imported }: Pick<Job, 'imported'>): boolean {
  return imported !== undefined && imported !== 'jar';
}
