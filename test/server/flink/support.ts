import { findSubtask } from '../../../server/explain/subtaskNames.ts';
import type { Plan } from '../../../server/flink/plan.ts';
import { planOf } from '../../support/check.ts';
import { readFixture } from '../../support/paths.ts';

/** The recorded runs of a folder, each with its job's text. */
export function observed<Row>(folder: string) {
  const rows = JSON.parse(readFixture('observed', folder, 'results.json')) as (Row & { file: string; flink: string })[];
  return rows.map((row) => ({ ...row, text: readFixture('observed', folder, row.file) }));
}

/** The number of the subtask `NAME#INDEX`. */
export function subtaskOf(plan: Plan, written: string): number {
  return findSubtask(plan, written).subtask;
}

export const BATCH = { 'execution.runtime-mode': 'BATCH', 'jobmanager.scheduler': 'Default' };

/** The plan of `pipelines` on `taskManagers` with so many `slots` each. */
export function planOn(
  [taskManagers, slots]: [number | undefined, number],
  pipelines: string,
  config: Record<string, string> = {},
  version?: string,
): Plan {
  const settings = { ...config, 'taskmanager.numberOfTaskSlots': String(slots) };
  const overrides = Object.entries(settings).map(([key, value]) => ({ key, value }));
  return planOf(`job "Test"${taskManagers ? ` (taskManagers: ${taskManagers})` : ''}\n${pipelines}`, {
    overrides,
    version,
  });
}
