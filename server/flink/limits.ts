/** Far above real jobs, and low enough that planning stays quick and small. */
export const LIMITS = {
  operators: 50_000,
  /** After unions are flattened. */
  edges: 200_000,
  subtasks: 2_000_000,
  /** Summed over the edges between tasks: the subtasks at the wider end of each. */
  edgeEnds: 20_000_000,
  /** As many as a .sluice file can state. */
  taskManagers: 100_000,
  /** A job with more subtasks is planned and checked, but not simulated. */
  simulatedSubtasks: 250_000,
  /** Past this the simulation goes on, but records no more. */
  events: 200_000,
};

const WHAT = {
  operators: 'operators',
  edges: 'edges once its unions are flattened',
  subtasks: 'subtasks',
  edgeEnds: 'subtasks at the ends of its edges',
};

export class LimitExceeded extends Error {}

export function checkLimit(limit: keyof typeof WHAT, count: number): void {
  if (count > LIMITS[limit])
    throw new LimitExceeded(
      `This job has more than ${LIMITS[limit].toLocaleString('en')} ${WHAT[limit]}, which is Sluice's limit.`,
    );
}
