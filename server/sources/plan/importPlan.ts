/** The way in for plans: any text that Flink gives for a job, to a `.sluice` file. */
import { readExecutionPlan } from './executionPlan.ts';
import { findPlan, isRestPlan } from './findPlan.ts';
import type { ImportedJob } from '../real/importedJob.ts';
import { readRestPlan } from './restPlan.ts';
import { withoutSecrets } from '../real/withoutSecrets.ts';
import { writeSluice } from '../../export/sluice/writeSluice.ts';

/** Throws `ImportError`. */
export function readPlan(text: string): ImportedJob {
  const plan = findPlan(text);
  return withoutSecrets(isRestPlan(plan) ? readRestPlan(plan) : readExecutionPlan(plan));
}

/** Throws `ImportError`. */
export function importPlan(text: string): string {
  return writeSluice(readPlan(text));
}

export { looksLikePlan } from './findPlan.ts';
