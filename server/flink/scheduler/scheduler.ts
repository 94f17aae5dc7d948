/**
 * Models `DefaultScheduler` and `DefaultExecutionDeployer` as a deterministic simulation. Deploying takes no time, and a
 * batch subtask runs for its `duration` but ends no sooner than its producers. Timeouts and restart delays are left out.
 */
import { strategiesOf, type Strategies } from '../cluster.ts';
import { sliceOf } from '../executionGraph.ts';
import type { Groups } from '../groups.ts';
import type { JobVertex } from '../jobGraph.ts';
import { LIMITS } from '../limits.ts';
import { NOWHERE } from '../placement.ts';
import type { Plan } from '../plan.ts';
import { Ranking } from '../ranking.ts';
import { VERSIONS } from '../../job/versions.ts';
import { BackPressure } from './backPressure.ts';
import { Countdown } from './countdown.ts';
import type { ExecutionState, SchedulerEvent } from './events.ts';
import { bulksOf, readinessOf, type Readiness } from './schedulingStrategy.ts';
import { SlotAllocator } from './slotAllocator.ts';

export const NOBODY = -1;

/** In seconds. */
function durationOf({ operators }: JobVertex): number {
  const durations = operators.flatMap((node) => node.operator.duration ?? []);
  return durations.length ? durations.reduce((sum, duration) => sum + duration) : 1;
}

export class Scheduler {
  readonly strategies: Strategies;
  readonly slots: SlotAllocator;
  readonly bulks: Groups;
  readonly events: SchedulerEvent[] = [];
  readonly slotsInUse: { time: number; slots: number }[] = [];
  /** By subtask, for its current attempt. A time is NaN until it has come. */
  readonly states: ExecutionState[];
  readonly scheduledAt: Float64Array;
  readonly startedAt: Float64Array;
  readonly endedAt: Float64Array;
  /** By subtask: the one whose end let it start or, if it had to wait for a producer, end. */
  readonly waitedFor: Int32Array;
  time = 0;

  private readonly versions: Int32Array;
  private readonly durations: Float64Array;
  /** By subtask: since when its records flow. */
  private readonly workingSince: Float64Array;
  private backPressure?: BackPressure;
  private readonly timers: Ranking;
  private readiness!: Readiness;
  /** By subtask: its unfinished producers, and one more while its own time runs. */
  private running!: Countdown;
  /** Bulks whose inputs can be read, each with the subtask that it last waited for. */
  private readonly ready = new Map<number, number>();
  /** By bulk: how many of its subtasks lack a slot (negative once one has failed), and what made it ready. */
  private readonly lacking: Int32Array;
  private readonly readiedBy: Int32Array;
  private readonly complete: number[] = [];
  private lastToFreeSlot = NOBODY;

  constructor(
    readonly plan: Plan,
    private readonly recordsEvents: boolean,
  ) {
    const { subtasks } = plan.executionGraph;
    const times = () => new Float64Array(subtasks).fill(NaN);
    this.strategies = strategiesOf(plan);
    this.bulks = bulksOf(plan, this.strategies.scheduling);
    this.states = new Array<ExecutionState>(subtasks).fill('CREATED');
    this.scheduledAt = times();
    this.startedAt = times();
    this.endedAt = times();
    this.workingSince = times();
    this.durations = times();
    this.waitedFor = new Int32Array(subtasks).fill(NOBODY);
    this.versions = new Int32Array(subtasks);
    this.lacking = new Int32Array(this.bulks.count);
    this.readiedBy = new Int32Array(this.bulks.count);
    const batch = plan.streamGraph.mode === 'batch';
    this.timers = new Ranking(subtasks);
    for (const vertex of plan.jobGraph.vertices)
      sliceOf(plan.executionGraph, this.durations, vertex).fill(batch ? durationOf(vertex) : Infinity);
    this.slots = new SlotAllocator(plan, this.strategies, {
      assigned: (slot, { taskManager, position }, subtasks) => {
        this.record({ type: 'slotAssigned', time: this.time, slot, taskManager, position, subtasks });
        for (const subtask of subtasks) {
          const bulk = this.bulks.groupOf[subtask]!;
          if (--this.lacking[bulk]! === 0) this.complete.push(bulk);
        }
      },
      released: (slot, { taskManager, position }) =>
        this.record({ type: 'slotReleased', time: this.time, slot, taskManager, position }),
    });
    this.resume();
  }

  record(event: SchedulerEvent): void {
    if (this.recordsEvents && this.events.length < LIMITS.events) this.events.push(event);
  }

  private move(subtasks: number[], state: ExecutionState, raisesVersions = false): void {
    let version: number | undefined;
    for (const subtask of subtasks) {
      this.states[subtask] = state;
      if (raisesVersions) version = Math.max(version ?? 0, ++this.versions[subtask]!);
    }
    if (subtasks.length) this.record({ type: 'state', time: this.time, state, subtasks, ...(version && { version }) });
  }

  private membersIn(bulk: number, state: ExecutionState): number[] {
    const members: number[] = [];
    for (const subtask of this.bulks.of(bulk)) if (this.states[subtask] === state) members.push(subtask);
    return members;
  }

  /** Counts afresh what everything waits for, and schedules what is ready. */
  private resume(): void {
    const { plan, states } = this;
    const ignore = () => {};
    this.readiness = readinessOf(plan, this.strategies.scheduling, this.bulks);
    const own = Int32Array.from(states, (state, subtask) =>
      Number(state !== 'RUNNING' || !(this.dueAt(subtask) <= this.time)),
    );
    this.running = new Countdown(plan, Int32Array.from(states.keys()), own, (edge) =>
      edge.pointwise ? 'wired' : 'all',
    );
    if (this.strategies.scheduling === 'LazyFromSources') this.backPressure = new BackPressure(plan);
    states.forEach((state, subtask) => {
      if (state !== 'CREATED') this.readiness.SCHEDULED.arrive(subtask, ignore);
      if (state === 'RUNNING' || state === 'FINISHED') {
        this.readiness.RUNNING.arrive(subtask, ignore);
        this.backPressure?.start(subtask);
      }
      if (state === 'FINISHED') [this.readiness.FINISHED, this.running].forEach((to) => to.arrive(subtask, ignore));
    });
    this.readiness.open.forEach((inputs, bulk) => inputs <= 0 && this.ready.set(bulk, NOBODY));
    this.settle();
  }

  private announce(subtasks: number[], state: 'SCHEDULED' | 'RUNNING' | 'FINISHED'): void {
    for (const subtask of subtasks) this.readiness[state].arrive(subtask, (bulk) => this.ready.set(bulk, subtask));
  }

  /** To the microsecond, so that durations which add up to the same time do so exactly. */
  private dueAt(subtask: number): number {
    return Math.round((this.workingSince[subtask]! + this.durations[subtask]!) * 1e6) / 1e6;
  }

  private allocateSlots(bulk: number, readiedBy: number): void {
    const subtasks = this.membersIn(bulk, 'CREATED');
    if (!subtasks.length) return;
    this.move(subtasks, 'SCHEDULED', true);
    for (const subtask of subtasks) this.scheduledAt[subtask] = this.time;
    // Under Eager, a restarted region is only a part of its bulk, and the rest may still be waiting.
    this.lacking[bulk] = this.membersIn(bulk, 'SCHEDULED').filter(
      (at) => this.slots.locations.taskManagerOf[at] === NOWHERE,
    ).length;
    this.readiedBy[bulk] = readiedBy;
    this.slots.request(subtasks);
    this.announce(subtasks, 'SCHEDULED');
  }

  private deploy(bulk: number): void {
    const subtasks = this.membersIn(bulk, 'SCHEDULED');
    this.move(subtasks, 'DEPLOYING');
    if (VERSIONS[this.plan.job.version].initializingState) this.move(subtasks, 'INITIALIZING');
    this.move(subtasks, 'RUNNING');
    for (const subtask of subtasks) {
      this.startedAt[subtask] = this.time;
      this.waitedFor[subtask] = this.scheduledAt[subtask]! < this.time ? this.lastToFreeSlot : this.readiedBy[bulk]!;
      for (const freed of this.backPressure?.start(subtask) ?? [subtask]) {
        if (this.states[freed] !== 'RUNNING' || this.workingSince[freed]! >= 0) continue;
        if (this.startedAt[freed]! < this.time) this.waitedFor[freed] = this.waitedFor[subtask]!;
        this.workingSince[freed] = this.time;
        this.timers.set(freed, this.dueAt(freed));
      }
    }
    this.announce(subtasks, 'RUNNING');
  }

  /** Does all that needs no time to pass. */
  private settle(): void {
    do {
      while (this.ready.size) {
        const ready = [...this.ready].sort(([a], [b]) => a - b);
        this.ready.clear();
        for (const [bulk, readiedBy] of ready) this.allocateSlots(bulk, readiedBy);
      }
      this.slots.serve(this.time);
      for (const bulk of this.complete.splice(0)) this.deploy(bulk);
    } while (this.ready.size);
    if (this.slotsInUse.at(-1)?.time === this.time) this.slotsInUse.pop();
    if (this.slotsInUse.at(-1)?.slots !== this.slots.inUse)
      this.slotsInUse.push({ time: this.time, slots: this.slots.inUse });
  }

  private finishDue(): void {
    const finished: number[] = [];
    while (this.timers.lowestScore === this.time) {
      const subtask = this.timers.first!;
      this.timers.set(subtask, Infinity);
      if (--this.running.open[subtask]! === 0) finished.push(subtask);
    }
    for (const subtask of finished)
      this.running.arrive(subtask, (consumer) => {
        if (this.states[consumer] !== 'RUNNING') return;
        if (this.dueAt(consumer) < this.time) this.waitedFor[consumer] = subtask;
        finished.push(consumer);
      });
    finished.sort((a, b) => a - b);
    this.move(finished, 'FINISHED');
    for (const subtask of finished) {
      const { inUse } = this.slots;
      this.endedAt[subtask] = this.time;
      this.slots.release(subtask, this.time);
      if (this.slots.inUse < inUse) this.lastToFreeSlot = subtask;
    }
    this.announce(finished, 'FINISHED');
  }

  /** Runs until `time`, or until nothing more happens. */
  run(time = Infinity): void {
    while (this.timers.first !== undefined && this.timers.lowestScore <= time) {
      this.time = this.timers.lowestScore;
      this.finishDue();
      this.settle();
    }
    if (time < Infinity) this.time = time;
  }

  isActive(subtask: number): boolean {
    return this.states[subtask] === 'SCHEDULED' || this.states[subtask] === 'RUNNING';
  }

  private stop(subtasks: number[], state: 'FAILED' | 'CANCELED'): void {
    this.move(subtasks, state);
    for (const subtask of subtasks) {
      this.timers.set(subtask, Infinity);
      this.slots.release(subtask, this.time);
    }
  }

  /** Their slots go to whoever waits before the failover is worked out. */
  fail(subtasks: number[]): void {
    for (const subtask of subtasks) this.lacking[this.bulks.groupOf[subtask]!] = -1;
    this.stop(subtasks, 'FAILED');
    this.settle();
  }

  restart(restarts: number[]): void {
    const active = restarts.filter((subtask) => this.isActive(subtask));
    const waiting = active.filter((subtask) => this.states[subtask] === 'SCHEDULED');
    this.stop(active, 'CANCELED');
    this.move(restarts, 'CREATED', true);
    if (waiting.length) this.record({ type: 'assignmentsVoided', time: this.time, subtasks: waiting });
    for (const subtask of restarts) {
      this.scheduledAt[subtask] = this.startedAt[subtask] = this.endedAt[subtask] = this.workingSince[subtask] = NaN;
      this.slots.locations.reset(subtask);
    }
    this.resume();
  }
}
