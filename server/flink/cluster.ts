/** The cluster that a job asks for, and the strategies that Flink's keys choose (`SlotSelectionStrategyUtils` and others). */
import { NO_RESTARTS, setting, type FlinkConfig } from '../job/configOptions.ts';
import type { Job } from '../job/job.ts';
import { isKnown } from '../job/origins.ts';
import type { Plan } from './plan.ts';
import { VERSIONS } from '../job/versions.ts';

export type LoadBalanceMode = NonNullable<FlinkConfig['taskmanager.load-balance.mode']>;

export interface Cluster {
  /** Unset: TaskManagers are started as the job asks for slots. */
  taskManagers?: number;
  slotsPerTaskManager: number;
  /** `Infinity` without `taskManagers`. */
  slots: number;
  loadBalanceMode: LoadBalanceMode;
}

export interface Strategies {
  scheduling: 'PipelinedRegion' | 'Vertexwise' | 'Eager' | 'LazyFromSources';
  /** How a shared slot picks among the free slots that the job holds. */
  slotSelection: 'LocationPreference' | 'EvenlySpreadOut' | 'TasksBalanced';
  /** Before that, it takes the slot that it had. */
  previousAllocation: boolean;
  failover: 'region' | 'full';
  /** The adaptive scheduler, which lowers a streaming job's parallelism to fit the slots that there are. */
  scalesDown: boolean;
  /** Otherwise the first failure ends the job. */
  restarts: boolean;
}

export function clusterOf({ taskManagers, config }: Job): Cluster {
  const slotsPerTaskManager = setting(config, 'taskmanager.numberOfTaskSlots');
  const spread = setting(config, 'cluster.evenly-spread-out-slots');
  return {
    taskManagers,
    slotsPerTaskManager,
    slots: (taskManagers ?? Infinity) * slotsPerTaskManager,
    loadBalanceMode: config['taskmanager.load-balance.mode'] ?? (spread ? 'SLOTS' : 'NONE'),
  };
}

export function hasCheckpoints({ job, streamGraph }: Plan): boolean {
  const interval = job.config['execution.checkpointing.interval'] ?? 0;
  // Flink writes "no checkpoints" as the largest Java long.
  return streamGraph.mode === 'streaming' && interval > 0 && interval < 2 ** 63;
}

/** For a batch job, a cluster that is set to the adaptive scheduler uses the adaptive batch one. */
export function runsAdaptiveBatch({ job: { config }, streamGraph }: Plan): boolean {
  return streamGraph.adaptive || (streamGraph.mode === 'batch' && asksForAdaptive(config));
}

const asksForAdaptive = (config: FlinkConfig) =>
  config['jobmanager.scheduler'] === 'Adaptive' || 'scheduler-mode' in config;

export function strategiesOf(plan: Plan): Strategies {
  const { config } = plan.job;
  const streaming = plan.streamGraph.mode === 'streaming';
  const mode = clusterOf(plan.job).loadBalanceMode;
  const scalesDown = streaming && asksForAdaptive(config);
  const restartStrategy = setting(config, 'restart-strategy.type');
  // A plan shows neither the restart strategy nor the checkpoints, so their absence there says nothing.
  const mayBeSetUnseen = !isKnown(plan.job.origins.settings);
  const legacy = setting(config, 'jobmanager.scheduler.scheduling-strategy') === 'legacy';
  const inBatch = legacy ? 'LazyFromSources' : runsAdaptiveBatch(plan) ? 'Vertexwise' : 'PipelinedRegion';
  return {
    scheduling: streaming && (legacy || scalesDown) ? 'Eager' : inBatch,
    slotSelection:
      mode === 'SLOTS' ? 'EvenlySpreadOut' : mode === 'TASKS' && streaming ? 'TasksBalanced' : 'LocationPreference',
    previousAllocation:
      (streaming || VERSIONS[plan.job.version].localRecoveryInBatch) &&
      setting(config, 'execution.state-recovery.from-local'),
    failover: scalesDown ? 'full' : setting(config, 'jobmanager.execution.failover-strategy'),
    scalesDown,
    restarts: restartStrategy
      ? !NO_RESTARTS.some((name) => name === restartStrategy)
      : mayBeSetUnseen || hasCheckpoints(plan),
  };
}
