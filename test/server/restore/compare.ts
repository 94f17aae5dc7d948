import assert from 'node:assert/strict';
import { analyzeText } from '../../../server/sources/sluice/analyzeText.ts';
import { isPlanned } from '../../../server/analysis/analyze.ts';
import type { RestoreReport } from '../../../server/flink/restoreReport.ts';
import { compareJobs } from '../../../server/restore/compareJobs.ts';
import type { CompareOptions } from '../../../server/restore/edits/pairing.ts';

export function planned(text: string) {
  const analysis = analyzeText(text, { rules: [] });
  assert.ok(isPlanned(analysis) && analysis.complete, analysis.findings[0]?.message ?? '');
  return analysis;
}

/** `isUnedited` takes the new file for a job that comes straight from Flink. */
export function compare(
  old: string,
  next: string,
  { isUnedited, ...options }: CompareOptions & { isUnedited?: boolean } = {},
) {
  const after = planned(next);
  after.job.isAsReported = isUnedited;
  return compareJobs(planned(old), after, options);
}

export const rowOf = ({ operators }: RestoreReport, name: string) => operators.find((row) => row.name === name)!;

/** `text` with one change, which must apply. */
export function edited(text: string, from: string | RegExp, to: string): string {
  const result = text.replace(from, to);
  assert.notEqual(result, text);
  return result;
}
