import { readPlan } from '../../server/sources/plan/readPlan.ts';
import { writeSluice } from '../../server/export/sluice/writeSluice.ts';

/** Any text that Flink gives for a job, as a `.sluice` file. Throws `ImportError`. */
export const importPlan = (text: string) => writeSluice(readPlan(text));
