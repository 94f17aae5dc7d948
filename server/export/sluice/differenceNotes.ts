/** A file holds no job graph of Flink's, so it has to say when the model will not arrive at that graph. */
import { analyze } from '../../analysis/analyze.ts';
import { explainDifference } from '../../explain/differences.ts';
import type { ImportedJob } from '../../sources/real/importedJob.ts';
import { realSource } from '../../sources/real/source.ts';

export function differenceNotes(real: ImportedJob): string[] {
  if (!real.tasks) return [];
  const [first] = analyze(realSource(real), { rules: [], mostSimulated: 0 }).plan?.differences ?? [];
  return first ? [`The plan of this file is not the real job's (model-differs). ${explainDifference(first)}`] : [];
}
