import type { Job } from '../../job/job.ts';
import type { Feasibility } from './feasibility.ts';
import type { Plan } from '../plan.ts';
import type { Rejection } from '../rejections.ts';

/** A job with what Flink makes of it. */
export interface Planned {
  job: Job;
  plan: Plan;
  rejections: Rejection[];
  feasibility: Feasibility;
  /** The source was read in full, so nothing is missing from the job. */
  complete: boolean;
}
