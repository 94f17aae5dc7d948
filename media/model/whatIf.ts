import type { Job } from '../../server/job/job.ts';
import type { WhatIf } from '../../server/protocol.ts';

export const NO_WHAT_IF: WhatIf = { config: {}, parallelism: {} };

export const countChanges = ({ config, parallelism, taskManagers }: WhatIf) =>
  Object.keys(config).length + Object.keys(parallelism).length + (taskManagers === undefined ? 0 : 1);

/** The job that the file would compile to with these settings written into it. */
export function withWhatIf(job: Job, { config, parallelism, taskManagers }: WhatIf): Job {
  return {
    ...job,
    taskManagers: taskManagers ?? job.taskManagers,
    config: { ...job.config, ...config },
    transformations: job.transformations.map((t) => {
      const tried = parallelism[t.call];
      return t.type === 'operator' && t.role !== 'tagger' && tried !== undefined ? { ...t, parallelism: tried } : t;
    }),
  };
}

/** Leaves out what the file says already, and the steps that it no longer has. */
export function differenceFrom(job: Job, { config, parallelism, taskManagers }: WhatIf): WhatIf {
  const written: Record<string, unknown> = job.config;
  const differs = ([step, tried]: [string, number]) =>
    job.transformations.some(
      (t) => t.call === step && t.type === 'operator' && t.role !== 'tagger' && t.parallelism !== tried,
    );
  return {
    config: Object.fromEntries(
      Object.entries(config).filter(([key, value]) => value !== undefined && value !== written[key]),
    ),
    parallelism: Object.fromEntries(Object.entries(parallelism).filter(differs)),
    taskManagers: taskManagers === job.taskManagers ? undefined : taskManagers,
  };
}
