/** The job graph that Flink itself made of a real job. For the unchanged job it is the truth. */
import { setting, type ConfigKey, type FlinkConfig } from './configOptions.ts';
import type { FlinkVersion } from './versions.ts';

export type Partitioner = 'FORWARD' | 'REBALANCE' | 'RESCALE' | 'SHUFFLE' | 'BROADCAST' | 'GLOBAL' | 'HASH' | 'CUSTOM';

/** A hybrid result can be read while it is written, but its consumers need not run alongside. */
export type ResultType = 'pipelined' | 'blocking' | 'hybrid';

export interface ObservedInput {
  /** The id of the task that feeds it. */
  from: string;
  partitioner: Partitioner;
  result: ResultType;
}

/** `Ref` stands for an operator. A value that is unset was not shown, or is decided as the job runs. */
export interface ObservedTask<Ref> {
  id: string;
  name?: string;
  parallelism?: number;
  maxParallelism?: number;
  /** Tasks with the same number are in the same group. */
  slotSharingGroup?: number;
  /** The head, then depth first along the chain. */
  operators: [Ref, ...Ref[]];
  /** The sources that run inside the task, as inputs of its head. */
  chainedSources: Ref[];
  inputs: ObservedInput[];
}

/** The keys whose values decide a job's tasks. */
const GRAPH_KEYS: ConfigKey[] = [
  'parallelism.default',
  'pipeline.max-parallelism',
  'pipeline.operator-chaining.enabled',
  'pipeline.operator-chaining.chain-operators-with-different-max-parallelism',
  'pipeline.jobvertex-parallelism-overrides',
  'pipeline.vertex-name-include-index-prefix',
  'execution.runtime-mode',
  'execution.batch-shuffle-mode',
  'execution.batch.adaptive.auto-parallelism.enabled',
  'jobmanager.scheduler',
];

export interface Observed {
  /** Each operator is given by its place in `Job.transformations`. A change that may move one drops the graph. */
  tasks?: ObservedTask<number>[];
  /** Why Flink refused to make the graph, in its own words. */
  rejection?: string;
  /** The version that made it, if that is known. */
  version?: FlinkVersion;
  /** What `graphSettingsOf` gave for the job of which it was made. */
  settings: string;
}

export const graphSettingsOf = (config: FlinkConfig) => JSON.stringify(GRAPH_KEYS.map((key) => setting(config, key)));

interface Observable {
  observed?: Observed;
  version: FlinkVersion;
  config: FlinkConfig;
}

/** What Flink did, unless the job now has a version or a setting under which it might do otherwise. */
export function observationOf({ observed, version, config }: Observable): Observed | undefined {
  const isCurrent =
    observed && (observed.version ?? version) === version && observed.settings === graphSettingsOf(config);
  return isCurrent ? observed : undefined;
}

/** Every operator that runs in the task. */
export function membersOf<Ref>(task: Pick<ObservedTask<Ref>, 'operators' | 'chainedSources'>): Ref[] {
  return [...task.chainedSources, ...task.operators];
}

export function mapOperators<From, To>(task: ObservedTask<From>, map: (operator: From) => To): ObservedTask<To> {
  const [head, ...rest] = task.operators;
  return { ...task, operators: [map(head), ...rest.map(map)], chainedSources: task.chainedSources.map(map) };
}
