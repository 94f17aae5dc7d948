import { analyzeText } from '../sources/sluice/analyzeText.ts';
import { ImportError } from '../sources/real/importedJob.ts';
import { readPlan } from '../sources/plan/importPlan.ts';
import { writeSluice } from '../export/sluice/writeSluice.ts';
import type { Snapshot } from './protocol.ts';
import { snapshotOf } from './snapshot.ts';

/** The job in a plan from Flink, as if it had been imported. */
export function planSnapshot(text: string): Snapshot {
  try {
    const imported = readPlan(text);
    return { ...snapshotOf(analyzeText(writeSluice(imported))), readOnly: true, notes: imported.notes };
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
    const span = { start: 0, end: 0 };
    return {
      calls: [],
      complete: false,
      findings: [{ code: 'not-a-plan', severity: 'error', message: error.message, span }],
    };
  }
}
