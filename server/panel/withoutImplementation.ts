import type { Job } from '../job/job.ts';

/** A snapshot ends up in exported files, and Java bodies and connector settings may hold secrets. */
export function withoutImplementation({ implementation, transformations, ...job }: Job): Job {
  return {
    ...job,
    transformations: transformations.map((t) => ('implementation' in t ? { ...t, implementation: undefined } : t)),
  };
}
