/** One likely run of a job. Each part is simulated when a view first asks for it. */
import { deploy, type Deployment } from '../../server/flink/scheduler/deployment.ts';
import { failOver, type Failover, type Failure } from '../../server/flink/scheduler/failover.ts';
import { Groups } from '../../server/flink/groups.ts';
import type { JobVertex } from '../../server/flink/jobGraph.ts';
import type { Plan } from '../../server/flink/plan.ts';
import { simulate, type Schedule } from '../../server/flink/scheduler/schedule.ts';
import type { ExecutionState } from '../../server/flink/scheduler/events.ts';

function once<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}

/** Remembers the last answer only, as each is as large as the job. */
function latest<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  let last: [string, Value] | undefined;
  return (key) => {
    const id = JSON.stringify([key]);
    if (last?.[0] !== id) last = [id, make(key)];
    return last[1];
  };
}

/** The place of a task's subtask among all of the job's, by which a run's figures are listed. */
export const numberOf = ({ executionGraph }: Plan, { index }: JobVertex, subtask = 0) =>
  executionGraph.firstSubtask[index]! + subtask;

/** The deployment at one moment, and the subtasks that have a slot then. */
export interface Occupancy extends Deployment {
  isPlaced(subtask: number): boolean;
}

export class Run {
  constructor(private readonly plan: Plan) {}

  readonly schedule = once((): Schedule => simulate(this.plan, { events: true }));

  readonly subtasksOfSlot = once(() => new Groups(this.plan.slotSharing.slotOf, this.plan.slotSharing.count));

  readonly subtasksOfRegion = once(() => new Groups(this.plan.regions.regionOf, this.plan.regions.count));

  /** By subtask. */
  readonly taskOf = once(() => {
    const { subtasks, firstSubtask } = this.plan.executionGraph;
    const taskOf = new Int32Array(subtasks);
    for (const { index } of this.plan.jobGraph.vertices)
      taskOf.fill(index, firstSubtask[index], firstSubtask[index + 1]);
    return taskOf;
  });

  /** The times at which subtasks of a batch job start, and which of them has the most slots in use. */
  readonly phases = once(() => {
    const { startOf, slotsInUse, peakSlots } = this.schedule();
    const times = [...new Set(startOf)].filter((time) => time >= 0).sort((a, b) => a - b);
    const peak = slotsInUse.find(({ slots }) => slots === peakSlots)?.time ?? 0;
    return { times: times.length ? times : [0], busiest: Math.max(0, times.indexOf(peak)) };
  });

  /** `time` counts only in batch, where subtasks take turns. */
  readonly occupancy = latest((time: number): Occupancy => {
    if (this.plan.streamGraph.mode === 'streaming') return { ...deploy(this.plan), isPlaced: () => true };
    const { startOf, endOf } = this.schedule();
    const isPlaced = (subtask: number) => startOf[subtask]! <= time && !(endOf[subtask]! <= time);
    return { ...deploy(this.plan, this.schedule(), time), isPlaced };
  });

  readonly failover = latest((failure: Failure): Failover => failOver(this.plan, failure));

  /** By subtask, after so many of the scheduler's events. */
  readonly statesAfter = latest((step: number): ExecutionState[] => {
    const states = new Array<ExecutionState>(this.plan.executionGraph.subtasks).fill('CREATED');
    for (const event of this.schedule().events.slice(0, step))
      if (event.type === 'state') for (const subtask of event.subtasks) states[subtask] = event.state;
    return states;
  });
}
