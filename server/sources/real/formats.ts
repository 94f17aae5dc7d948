/** What each of Flink's formats shows of a job. Nothing else may go by a format's name. */
import type { ImportFormat } from '../../job/job.ts';
import type { Origins } from '../../job/origins.ts';
import type { Words } from '../../job/words.ts';

const ANY_PLAN: Origins = {
  version: 'assumed',
  settings: 'unknown',
  clusterSettings: 'unknown',
  taskManagers: 'unknown',
  parallelism: 'observed',
  nonParallel: 'unknown',
  maxParallelism: 'unknown',
  ids: 'unknown',
  uids: 'unknown',
  chaining: 'unknown',
  exchanges: 'observed',
  wiring: 'observed',
  slotSharingGroups: 'unknown',
  coLocationGroups: 'unknown',
  bounded: 'unknown',
  sideOutputs: 'unknown',
  code: 'unknown',
};

const JOB_GRAPH: Origins = { ...ANY_PLAN, ids: 'observed', chaining: 'observed', wiring: 'assumed' };

export const ORIGINS_IN: Record<ImportFormat, Origins> = {
  executionPlan: ANY_PLAN,
  restPlan: JOB_GRAPH,
  restJob: { ...JOB_GRAPH, maxParallelism: 'observed', slotSharingGroups: 'observed' },
  jar: {
    ...ANY_PLAN,
    settings: 'job',
    parallelism: 'job',
    maxParallelism: 'job',
    ids: 'observed',
    uids: 'job',
    chaining: 'job',
    exchanges: 'job',
    wiring: 'job',
    slotSharingGroups: 'job',
    coLocationGroups: 'job',
    bounded: 'observed',
    sideOutputs: 'observed',
  },
};

export const JAVA_WORDS: Words = {
  step: 'operator',
  startNewChain: 'startNewChain()',
  disableChaining: 'disableChaining()',
  idleness: 'withIdleness',
  taskManagers: '--task-managers',
};
