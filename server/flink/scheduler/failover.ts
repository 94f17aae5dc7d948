/** What one failure restarts, and where it lands again. Like the schedule, it is for use on demand. */
import { clusterOf } from '../cluster.ts';
import type { Plan } from '../plan.ts';
import { finishSchedule, simulate, type Schedule, type ScheduleOptions } from './schedule.ts';
import { findRestartSet, type RestartSet } from './restartSet.ts';
import { Scheduler } from './scheduler.ts';

/** `at` is in seconds. Default: halfway through the subtask, or the TaskManager's last one; in streaming, 1. */
export type Failure = ({ subtask: number } | { taskManager: number }) & { at?: number };

export interface Failover extends RestartSet {
  failure: Failure;
  time: number;
  /** The subtasks that the failure itself ends. Empty if none was running there. */
  failed: number[];
  /** By subtask: its TaskManager at the failure, or `NOWHERE`. `schedule.taskManagerOf` has where it lands. */
  taskManagerBefore: Int32Array;
  /** The TaskManager that had to take the lost one's place, since the others have too few slots. */
  replacement?: number;
  /** The job has no restart strategy, so the failure ends it. The rest says what would happen if it had one. */
  endsJob: boolean;
  /** How long the job takes with the failure, in seconds. Null if it never finishes. */
  totalTime: number | null;
  /** The whole run, with the failure in it. */
  schedule: Schedule;
}

function defaultTime(plan: Plan, failure: Failure): number {
  if (plan.streamGraph.mode === 'streaming') return 1;
  const { startOf, endOf, taskManagerOf } = simulate(plan);
  return startOf.reduce((latest, start, subtask) => {
    const isHit = 'subtask' in failure ? subtask === failure.subtask : taskManagerOf[subtask] === failure.taskManager;
    const middle = (start + endOf[subtask]!) / 2;
    return isHit && start >= 0 ? Math.max(latest, middle || start) : latest;
  }, 0);
}

function loseTaskManager(scheduler: Scheduler, taskManager: number): number | undefined {
  const { plan, time, slots } = scheduler;
  if (taskManager >= slots.pool.size) return undefined;
  slots.pool.loseTaskManager(taskManager);
  scheduler.record({ type: 'taskManagerLost', time, taskManager });
  const cluster = clusterOf(plan.job);
  if (cluster.slots - cluster.slotsPerTaskManager >= plan.summary.slotsNeeded) return undefined;
  const replacement = slots.pool.addTaskManager();
  scheduler.record({ type: 'taskManagerAdded', time, taskManager: replacement });
  return replacement;
}

/** Ask `whyNoFailover` first: this also simulates a job that would never get as far as the failure. */
export function failOver(plan: Plan, failure: Failure, { events = false }: ScheduleOptions = {}): Failover {
  const time = failure.at ?? defaultTime(plan, failure);
  const scheduler = new Scheduler(plan, events);
  scheduler.run(time);
  const { states, strategies, slots } = scheduler;
  const lostTaskManager = 'taskManager' in failure ? failure.taskManager : undefined;
  const all = Array.from(states.keys());
  const hit =
    'subtask' in failure
      ? [failure.subtask]
      : all.filter((at) => slots.locations.taskManagerOf[at] === lostTaskManager);
  const failed = hit.filter((subtask) => scheduler.isActive(subtask));
  const replacement = lostTaskManager === undefined ? undefined : loseTaskManager(scheduler, lostTaskManager);
  scheduler.fail(failed);

  const taskManagerOf = slots.locations.taskManagerOf.slice();
  const hasRun = (subtask: number) => states[subtask] === 'FINISHED' || (scheduler.startedAt[subtask] ?? NaN) < time;
  const byRegion = findRestartSet(plan, failed, { states, taskManagerOf, hasRun, lostTaskManager });
  const isFull = strategies.failover === 'full' && byRegion.restarts.length > 0;
  const restartSet = isFull ? { ...byRegion, restarts: all, spread: [] } : byRegion;
  scheduler.restart(restartSet.restarts);
  const schedule = finishSchedule(scheduler);
  const endsJob = !strategies.restarts && restartSet.restarts.length > 0;
  return {
    ...restartSet,
    failure,
    time,
    failed,
    taskManagerBefore: taskManagerOf,
    replacement,
    endsJob,
    totalTime: endsJob ? null : schedule.totalTime,
    schedule,
  };
}
