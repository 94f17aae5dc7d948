import type { Planned } from '../flink/feasibility/planned.ts';
import type { Job } from '../job/job.ts';
import { isKnown } from '../job/origins.ts';
import type { Setting } from '../job/setting.ts';

/** Flink reads it only when it restores, so it leaves no trace in a job graph. */
const isReadAtRestore = ({ key }: Setting) => key.endsWith('.ignore-unclaimed-state');

/** The ids in the job are those that Flink gave it, rather than left over from before an edit. An override is an edit. */
export function hasRealIds({ isAsReported, configSources, settings, origins }: Job): boolean {
  // A jar's program runs under the overrides, and then reports them as its own settings unless it replaced them.
  const isHeeded = ({ key, value }: Setting) =>
    isKnown(origins.settings) &&
    settings.some((own) => own.origin === 'job' && own.key === key && String(own.value) === String(value));
  const isEdit = (setting: Setting) => setting.origin === 'override' && !isReadAtRestore(setting) && !isHeeded(setting);
  return isAsReported === true && !Object.values(configSources).some(isEdit);
}

function outline({ job, plan: { streamGraph, jobGraph } }: Planned): string {
  const operators = streamGraph.nodes.map(({ index, operator, parallelism, inEdges }) => [
    [operator.name, operator.uid, operator.uidHash, operator.stateful, operator.implementation?.observedState],
    [jobGraph.operatorIds[index], parallelism, jobGraph.vertexOf[index]?.maxParallelism],
    inEdges.map(({ source, partitioner }) => [source.index, partitioner]),
  ]);
  return JSON.stringify([job.name, job.jobId, job.release, operators]);
}

/** Both show one run of one job, as when a file is compared with the job that it was imported from. */
export const isSameReading = (a: Planned, b: Planned) => a.job.jobId !== undefined && outline(a) === outline(b);
