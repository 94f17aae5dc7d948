/** For each fact about a job: whether it is known, and where it came from. */

export type Origin =
  /** The job's own text or code says it, or is known to leave it at Flink's default. */
  | 'job'
  /** Flink reported the value, but not whether the job's author asked for it. */
  | 'observed'
  /** The cluster's configuration gives it. */
  | 'cluster'
  /** The user gave it from outside, with a flag or in a what-if. */
  | 'override'
  /** Nothing gives it, and a likely value stands in. Users are told so. */
  | 'assumed'
  /** Nothing gives it. Whatever the job holds in its place supports no claim. */
  | 'unknown';

export interface Origins {
  version: Origin;
  /** Streaming or batch, where no setting says it. */
  mode: Origin;
  /** The job's own configuration. Where it is known, a key that is missing was not set. */
  settings: Origin;
  /** The cluster's configuration, likewise. */
  clusterSettings: Origin;
  taskManagers: Origin;
  /** Which operators there are. */
  operators: Origin;
  parallelism: Origin;
  /** Whether an operator that runs at parallelism 1 could run wider. */
  nonParallel: Origin;
  maxParallelism: Origin;
  ids: Origin;
  uids: Origin;
  /** Where a chain is made to start or end. */
  chaining: Origin;
  /** The partitioner of each edge. */
  exchanges: Origin;
  /** Which operator of a task feeds which input of the next. */
  wiring: Origin;
  slotSharingGroups: Origin;
  coLocationGroups: Origin;
  /** Whether each source ends. */
  bounded: Origin;
  sideOutputs: Origin;
  /** Where watermarks are made. Assumed in a sketch, whose code is still to be written. */
  watermarks: Origin;
  /** What the functions and connectors do. */
  code: Origin;
  /** What is inside each operator's state. */
  state: Origin;
}

export type Fact = keyof Origins;

/** A claim may rest on it. */
export const isKnown = (origin: Origin) => origin !== 'unknown' && origin !== 'assumed';
