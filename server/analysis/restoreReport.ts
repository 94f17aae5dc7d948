import type { RestoreReport } from '../flink/restoreReport.ts';
import { compareJobs, reportOf } from '../restore/compareJobs.ts';
import { isPlanned, type Analysis } from './analyze.ts';

/** Unset unless both jobs were read in full. It reuses the verdicts that the rules had against the same baseline. */
export function restoreReportOf(analysis: Analysis, baseline: Analysis | undefined): RestoreReport | undefined {
  if (!isPlanned(baseline) || !isPlanned(analysis) || !baseline.complete || !analysis.complete) return undefined;
  const { context } = analysis.basis.examination;
  const verdicts = context?.baseline === baseline ? context.restoreVerdicts() : undefined;
  return verdicts ? reportOf(verdicts) : compareJobs(baseline, analysis);
}
