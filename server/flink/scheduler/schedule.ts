/** When each region runs, and where: the outcome of simulating the scheduler. It is for use on demand, not per keystroke. */
import { clusterOf, type Strategies } from '../cluster.ts';
import { LIMITS } from '../limits.ts';
import type { Plan } from '../plan.ts';
import type { SchedulerEvent } from './events.ts';
import { NOBODY, Scheduler } from './scheduler.ts';

/** In seconds. A time that never comes is null. */
export interface RegionRun {
  region: number;
  /** Its inputs can be read; from here to `start` it waits for slots. */
  ready: number | null;
  start: number | null;
  end: number | null;
}

/** Why some regions never start. */
export interface Stall {
  /**
   * `tooFewSlots`: what must run at once needs more than the cluster has. `slotsHeld`: it would fit, but subtasks that
   * cannot start or end hold the slots. `cycle`: regions wait for each other's results.
   */
  reason: 'tooFewSlots' | 'slotsHeld' | 'cycle';
  time: number;
  /** The first region that cannot start. */
  region: number;
  slotsNeeded: number;
  slotsAvailable: number;
}

export interface Schedule {
  strategies: Strategies;
  /** By region. After a failover, its last attempt. */
  regions: RegionRun[];
  /** Null in streaming and after a stall. */
  totalTime: number | null;
  /** Each entry holds until the next. */
  slotsInUse: { time: number; slots: number }[];
  peakSlots: number;
  /** The regions that decide the total time, first to last: each waits for the result or the slot of the one before. */
  criticalPath: number[];
  stall?: Stall;
  /** How many TaskManagers the run has, used or not. */
  taskManagers: number;
  /** By subtask: `NOWHERE` if it never gets a slot; NaN if it never starts or ends. */
  taskManagerOf: Int32Array;
  startOf: Float64Array;
  endOf: Float64Array;
  /** Only if asked for, and at most `LIMITS.events`. */
  events: SchedulerEvent[];
  eventsTruncated: boolean;
}

export interface ScheduleOptions {
  events?: boolean;
}

function regionRuns({ plan, scheduledAt, startedAt, endedAt }: Scheduler): RegionRun[] {
  const { count, regionOf } = plan.regions;
  const [ready, start] = [new Float64Array(count).fill(Infinity), new Float64Array(count).fill(Infinity)];
  const end = new Float64Array(count);
  regionOf.forEach((region, subtask) => {
    if (scheduledAt[subtask]! < ready[region]!) ready[region] = scheduledAt[subtask]!;
    if (startedAt[subtask]! < start[region]!) start[region] = startedAt[subtask]!;
    end[region] = Math.max(end[region]!, endedAt[subtask]!);
  });
  const known = (time: number) => (Number.isFinite(time) ? time : null);
  return Array.from(end, (time, region) => ({
    region,
    ready: known(ready[region]!),
    start: known(start[region]!),
    end: known(time),
  }));
}

function findStall({ plan, states, time }: Scheduler): Stall | undefined {
  const waiting = states.indexOf('SCHEDULED');
  const first = waiting >= 0 ? waiting : states.indexOf('CREATED');
  if (first < 0) return undefined;
  const { regionOf } = plan.regions;
  const slotsAvailable = clusterOf(plan.job).slots;
  const streaming = plan.streamGraph.mode === 'streaming';
  const tooLarge = regionOf.find(
    (at, subtask) => states[subtask] === 'SCHEDULED' && plan.regionSlots[at]! > slotsAvailable,
  );
  const region = tooLarge ?? regionOf[first]!;
  const slotsNeeded = streaming ? plan.summary.slots : plan.regionSlots[region]!;
  const reason = waiting < 0 ? 'cycle' : slotsNeeded > slotsAvailable ? 'tooFewSlots' : 'slotsHeld';
  return { reason, time, region, slotsNeeded, slotsAvailable };
}

function criticalPath({ plan, endedAt, waitedFor, time }: Scheduler): number[] {
  const subtasks = new Set<number>();
  for (let at = endedAt.indexOf(time); at !== NOBODY && !subtasks.has(at); at = waitedFor[at]!) subtasks.add(at);
  return [...new Set([...subtasks].reverse().map((subtask) => plan.regions.regionOf[subtask]!))];
}

/** Runs the scheduler to its end. */
export function finishSchedule(scheduler: Scheduler): Schedule {
  scheduler.run();
  const { strategies, slotsInUse, slots, events } = scheduler;
  const finished = scheduler.plan.streamGraph.mode === 'batch' && !scheduler.endedAt.some(Number.isNaN);
  return {
    strategies,
    regions: regionRuns(scheduler),
    totalTime: finished ? scheduler.time : null,
    slotsInUse,
    peakSlots: slotsInUse.reduce((most, step) => Math.max(most, step.slots), 0),
    criticalPath: finished ? criticalPath(scheduler) : [],
    stall: findStall(scheduler),
    taskManagers: slots.pool.size,
    taskManagerOf: slots.locations.taskManagerOf,
    startOf: scheduler.startedAt,
    endOf: scheduler.endedAt,
    events,
    eventsTruncated: events.length === LIMITS.events,
  };
}

/** Ask before `simulate`, `failOver`, or `deploy` of a batch job: past the limit they take many seconds. */
export function canSimulate({ summary }: Plan): boolean {
  return summary.subtasks <= LIMITS.simulatedSubtasks;
}

export function simulate(plan: Plan, { events = false }: ScheduleOptions = {}): Schedule {
  return finishSchedule(new Scheduler(plan, events));
}
