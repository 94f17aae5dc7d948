import { readPlan } from '../../sources/plan/readPlan.ts';
import { writeSluice } from './writeSluice.ts';

/** Any text that Flink gives for a job, as a `.sluice` file. Throws `ImportError`. */
export const importPlan = (text: string) => writeSluice(readPlan(text));
