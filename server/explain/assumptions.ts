/** The values that stand in for what nothing has said of a job. */
import { hasAssumedParallelism } from '../flink/assumedParallelism.ts';
import type { Plan } from '../flink/plan.ts';
import { originOfSetting } from '../job/setting.ts';

export interface Assumption {
  about: 'version' | 'parallelism' | 'slotsPerTaskManager';
  /** A whole sentence, with keys in backticks. */
  sentence: string;
}

/** Only those that the plan rests on. */
export function assumptionsOf({ job, jobGraph }: Plan): Assumption[] {
  const assumptions: Assumption[] = [];
  if (job.origins.version === 'assumed')
    assumptions.push({ about: 'version', sentence: `Flink ${job.version} is assumed: the job names no version.` });
  if (jobGraph.vertices.some((task) => hasAssumedParallelism(job, task)))
    assumptions.push({
      about: 'parallelism',
      sentence: 'A parallelism of 1 is assumed: the job leaves `parallelism.default` to its cluster.',
    });
  if (originOfSetting(job, 'taskmanager.numberOfTaskSlots') === 'assumed')
    assumptions.push({
      about: 'slotsPerTaskManager',
      sentence: 'One slot per TaskManager is assumed: nothing sets `taskmanager.numberOfTaskSlots`.',
    });
  return assumptions;
}
