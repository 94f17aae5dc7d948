/**
 * Models `SlotSharingExecutionSlotAllocator`: a shared slot takes a physical one when the first of its subtasks is
 * scheduled and keeps it until the last has ended. Requests that must wait are served in order.
 */
import { clusterOf, type Strategies } from '../cluster.ts';
import { setting } from '../../job/configOptions.ts';
import { NOWHERE, placeSlots } from '../placement.ts';
import type { Plan } from '../plan.ts';
import { PreferredLocations } from './preferredLocations.ts';
import { SlotPool, type PhysicalSlot } from './slotPool.ts';

interface SharedSlot {
  index: number;
  physical?: PhysicalSlot;
  /** Scheduled subtasks that have not ended. */
  users: number;
  /** Those of them that wait for `physical`. */
  waiting: Set<number>;
}

export interface SlotListener {
  assigned(slot: number, physical: PhysicalSlot, subtasks: number[]): void;
  released(slot: number, physical: PhysicalSlot): void;
}

export class SlotAllocator {
  readonly pool: SlotPool;
  readonly locations: PreferredLocations;
  inUse = 0;
  private readonly shared: (SharedSlot | undefined)[];
  private readonly previous: (PhysicalSlot | undefined)[];
  private readonly queue: SharedSlot[] = [];
  /** How many requests of the queue have been looked at, and how many need no more. */
  private seen = 0;
  private served = 0;
  /** Where a streaming job's slots land the first time. */
  private firstPlacement?: Int32Array;

  constructor(
    private readonly plan: Plan,
    private readonly strategies: Strategies,
    private readonly listener: SlotListener,
  ) {
    const { count } = plan.slotSharing;
    this.pool = new SlotPool(clusterOf(plan.job), strategies.slotSelection, count);
    this.locations = new PreferredLocations(plan);
    this.shared = new Array<undefined>(count).fill(undefined);
    this.previous = new Array<undefined>(count).fill(undefined);
    if (plan.streamGraph.mode === 'streaming') this.firstPlacement = placeSlots(plan).taskManagerOfSlot;
  }

  /** Subtasks whose shared slot is already there get it at once; the others when `serve` finds one. */
  request(subtasks: Iterable<number>): void {
    const joining = new Set<SharedSlot>();
    const opened: SharedSlot[] = [];
    for (const subtask of subtasks) {
      const index = this.plan.slotSharing.slotOf[subtask]!;
      if (!this.shared[index]) opened.push((this.shared[index] = { index, users: 0, waiting: new Set() }));
      const slot = this.shared[index];
      slot.users++;
      slot.waiting.add(subtask);
      if (slot.physical) joining.add(slot);
    }
    for (const slot of opened.sort((a, b) => a.index - b.index)) this.queue.push(slot);
    for (const slot of joining) this.handOut(slot);
  }

  private handOut(slot: SharedSlot): void {
    const subtasks = [...slot.waiting];
    slot.waiting.clear();
    for (const subtask of subtasks) this.locations.place(subtask, slot.physical!.taskManager);
    this.listener.assigned(slot.index, slot.physical!, subtasks);
  }

  private assign(slot: SharedSlot, physical: PhysicalSlot | undefined): void {
    if (!physical) return;
    this.pool.take(physical, this.plan.slotSharing.loads[slot.index]!);
    this.previous[slot.index] = slot.physical = physical;
    this.inUse++;
    this.handOut(slot);
  }

  private select({ index }: SharedSlot): PhysicalSlot | undefined {
    const isBlind = !this.pool.freeSlots || this.strategies.slotSelection === 'TasksBalanced';
    return this.pool.select(isBlind ? undefined : this.locations.of(index));
  }

  /** Gives physical slots to as many requests as the cluster has room for. */
  serve(time: number): void {
    const { pool, queue, firstPlacement } = this;
    pool.expire(time - setting(this.plan.job.config, 'slot.idle.timeout') / 1000);
    const pending = queue.slice(this.seen).filter((slot) => slot.users && !slot.physical);
    this.seen = queue.length;
    if (firstPlacement) this.serveFirst(pending, firstPlacement, time);
    else this.serveAgain(pending, time);
    for (; this.served < queue.length; this.served++) {
      const slot = queue[this.served]!;
      if (slot.users && !slot.physical) this.assign(slot, this.select(slot) ?? pool.acquire(time));
      if (slot.users && !slot.physical) break;
    }
  }

  private serveFirst(pending: SharedSlot[], placement: Int32Array, time: number): void {
    this.firstPlacement = undefined;
    // `TASKS` waits until it has a slot for every request.
    if (this.strategies.slotSelection === 'TasksBalanced' && placement.includes(NOWHERE))
      this.served = this.queue.length;
    else
      for (const slot of pending)
        if (placement[slot.index] !== NOWHERE) this.assign(slot, this.pool.acquire(time, placement[slot.index]));
  }

  private serveAgain(pending: SharedSlot[], time: number): void {
    if (this.strategies.previousAllocation)
      for (const slot of pending) {
        const previous = this.previous[slot.index];
        if (previous?.idleSince !== undefined) this.assign(slot, previous);
      }
    if (this.strategies.slotSelection !== 'TasksBalanced') return;
    const rest = pending.filter((slot) => !slot.physical);
    while (this.pool.freeSlots < rest.length && this.pool.acquire(time));
    const { loads } = this.plan.slotSharing;
    for (const slot of rest.sort((a, b) => loads[b.index]! - loads[a.index]!)) this.assign(slot, this.pool.select());
  }

  /** The subtask has ended, or no longer waits. */
  release(subtask: number, time: number): void {
    const slot = this.shared[this.plan.slotSharing.slotOf[subtask]!]!;
    slot.waiting.delete(subtask);
    if (--slot.users) return;
    this.shared[slot.index] = undefined;
    if (!slot.physical) return;
    this.pool.release(slot.physical, this.plan.slotSharing.loads[slot.index]!, time);
    this.inUse--;
    this.listener.released(slot.index, slot.physical);
  }
}
