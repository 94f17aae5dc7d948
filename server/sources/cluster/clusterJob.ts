/** A job as a cluster reports it, together with what the cluster says about itself. */
import type { Overrides } from '../../job/settings.ts';
import { masked } from '../../text/secrets.ts';
import { count } from '../../text/wording.ts';
import { readRestPlan } from '../plan/restPlan.ts';
import type { ImportedJob } from '../real/importedJob.ts';
import { clusterConfig } from '../real/settings.ts';

/** Each is unset if the cluster did not tell it. */
export interface ClusterFacts {
  version?: string;
  entries?: Overrides;
  /** Of each TaskManager. */
  slots?: number[];
  /** What could not be read and why, in sentences. */
  unread: string[];
}

function slotsNote(slots: number[], isUniform: boolean): string {
  if (isUniform)
    return 'The TaskManagers are those that the cluster had at the time. Other jobs may use some of their slots.';
  if (!slots.length) return 'The cluster listed no TaskManagers, so their number is left open.';
  const total = slots.reduce((sum, each) => sum + each);
  return `The cluster's TaskManagers differ in size (${count(total, 'slot')} in all), which a file cannot say, so their number is left open.`;
}

/** `answer` is that of `/jobs/:id`. Throws `ImportError`. */
export function jobOnCluster(
  answer: Record<string, unknown>,
  { version, entries = [], slots, unread }: ClusterFacts,
): ImportedJob {
  const job = readRestPlan(answer);
  const notes = [...job.notes, ...unread];
  const config = clusterConfig(entries, version);
  // A batch job's plan shows its scheduler better than the cluster's default does.
  if (job.config['execution.runtime-mode'] && config['jobmanager.scheduler'] !== 'Default')
    delete config['jobmanager.scheduler'];
  const isUniform = slots !== undefined && slots.length > 0 && slots.every((each) => each > 0 && each === slots[0]);
  if (isUniform) config['taskmanager.numberOfTaskSlots'] = String(slots[0]);
  if (slots) notes.push(slotsNote(slots, isUniform));
  const taskManagers = isUniform ? slots.length : undefined;
  return {
    ...job,
    name: job.name && masked(job.name),
    notes,
    version,
    taskManagers,
    config: { ...config, ...job.config },
  };
}
