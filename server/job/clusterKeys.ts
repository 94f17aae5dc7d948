/** Which keys a JobManager or TaskManager takes from its own configuration, whatever a submitted job sets. */

const FAMILIES = [
  'blob',
  'cluster',
  'env',
  'execution.batch.adaptive.auto-parallelism',
  'execution.batch.job-recovery',
  'execution.batch.speculative',
  'execution.state-recovery.from-local',
  'heartbeat',
  'high-availability',
  'historyserver',
  'jobmanager',
  'jobstore',
  'kubernetes',
  'metrics',
  'pekko',
  'resourcemanager',
  'rest',
  'scheduler-mode',
  'security',
  'slot',
  'slotmanager',
  'state.backend.local-recovery',
  'taskmanager',
  'web',
  'yarn',
];

/** The program reads these from the families above while it builds the job. */
const READ_BY_PROGRAM = /^(?:execution\.batch\.adaptive\.auto-parallelism\.enabled|metrics\.latency\.interval)$/;

/**
 * `jobmanager.scheduler` counts as one, because the cluster's value chooses the scheduler. Only where the cluster has
 * none does a batch job's own value choose it.
 */
export function isClusterKey(key: string): boolean {
  return FAMILIES.some((family) => key === family || key.startsWith(`${family}.`)) && !READ_BY_PROGRAM.test(key);
}
