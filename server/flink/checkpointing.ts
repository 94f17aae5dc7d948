/** Models `CheckpointConfig` and `CheckpointCoordinatorConfiguration`: what the settings come to, and which they refuse. */
import { setting, type FlinkConfig } from '../job/configOptions.ts';
import type { Plan } from './plan.ts';
import { VERSIONS } from '../job/versions.ts';

/** In milliseconds. */
const SHORTEST = 10;

/** `Long.MAX_VALUE`, by which Flink means "no periodic checkpoints". */
const NEVER = 2 ** 63;

/** The interval as the program sees it. Batch drops it. */
function intervalOf({ job, streamGraph }: Plan): number | undefined {
  return streamGraph.mode === 'streaming' ? job.config['execution.checkpointing.interval'] : undefined;
}

/** Operators expect checkpoints. With an interval of `Long.MAX_VALUE` they do, although none is ever started. */
export const expectsCheckpoints = (plan: Plan) => (intervalOf(plan) ?? 0) > 0;

/** The least time from one checkpoint to the next. Unset: there are none. */
export function checkpointPeriod(plan: Plan): number | undefined {
  const interval = intervalOf(plan);
  if (!interval || interval >= NEVER) return undefined;
  return Math.max(interval, setting(plan.job.config, 'execution.checkpointing.min-pause'));
}

/** Whether the coordinator is told that checkpoints are unaligned. */
function isUnaligned(plan: Plan): boolean {
  const { config, version } = plan.job;
  const isUsed = expectsCheckpoints(plan) && setting(config, 'execution.checkpointing.mode') === 'EXACTLY_ONCE';
  return (
    setting(config, 'execution.checkpointing.unaligned.enabled') && (isUsed || VERSIONS[version].checksUnusedUnaligned)
  );
}

export function checkpointsAfterTasksFinish({ job: { version, config } }: Plan): boolean {
  return (
    VERSIONS[version].checkpointsAfterTasksFinish &&
    setting(config, 'execution.checkpointing.checkpoints-after-tasks-finish')
  );
}

export interface RefusedCheckpointing {
  key: keyof FlinkConfig & `execution.checkpointing.${string}`;
  why: 'tooShort' | 'belowInterval' | 'noInterval' | 'concurrentUnaligned';
}

export function* refusedCheckpointing(plan: Plan): Generator<RefusedCheckpointing> {
  const { config, imported, knowsCluster } = plan.job;
  for (const key of ['execution.checkpointing.interval', 'execution.checkpointing.timeout'] as const)
    if ((config[key] ?? SHORTEST) < SHORTEST) yield { key, why: 'tooShort' };

  const key = 'execution.checkpointing.interval-during-backlog';
  const duringBacklog = Math.floor(config[key] ?? 0);
  const interval = intervalOf(plan);
  // An imported job may get its interval from its cluster.
  const hasNone = interval === undefined && (plan.streamGraph.mode === 'batch' || !imported || knowsCluster);
  if (duringBacklog && duringBacklog < SHORTEST) yield { key, why: 'tooShort' };
  else if (duringBacklog && hasNone && duringBacklog < NEVER) yield { key, why: 'noInterval' };
  else if (duringBacklog && duringBacklog < (interval ?? 0)) yield { key, why: 'belowInterval' };

  if (isUnaligned(plan) && setting(config, 'execution.checkpointing.max-concurrent-checkpoints') > 1)
    yield { key: 'execution.checkpointing.max-concurrent-checkpoints', why: 'concurrentUnaligned' };
}
