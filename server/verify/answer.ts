/** What Flink's own planner says of a job. `jvm/verify/Planner.java` writes it. */
import * as v from 'valibot';

const Count = v.pipe(v.number(), v.integer(), v.minValue(0));

const FlinkTask = v.object({
  id: v.string(),
  name: v.string(),
  operatorIds: v.array(v.string()),
  inputs: v.array(v.object({ exchange: v.string(), partitioner: v.string(), task: v.string() })),
  parallelism: Count,
  maxParallelism: Count,
  slotOf: v.array(Count),
  regionOf: v.array(Count),
  /** Of those operators that have one. */
  uidHashes: v.optional(v.array(v.string())),
});
export type FlinkTask = v.InferOutput<typeof FlinkTask>;

const FlinkPlan = v.object({
  summary: v.object({
    operators: Count,
    tasks: Count,
    subtasks: Count,
    regions: Count,
    slots: Count,
    largestRegionSlots: Count,
  }),
  tasks: v.array(FlinkTask),
});
export type FlinkPlan = v.InferOutput<typeof FlinkPlan>;

export const FlinkAnswer = v.union([
  FlinkPlan,
  v.object({ rejected: v.string() }),
  // Under the adaptive batch scheduler there are no tasks until the job runs.
  v.object({ adaptive: v.literal(true) }),
]);
export type FlinkAnswer = v.InferOutput<typeof FlinkAnswer>;
