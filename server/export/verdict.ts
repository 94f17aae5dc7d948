/** The answer to "Will it run?" as the command line's reports give it. */
import { isPlanned, type Analysis } from '../analysis/analyze.ts';
import { explainFeasibility } from '../explain/feasibility.ts';
import type { Verdict } from '../flink/feasibility/feasibility.ts';

export interface VerdictJson {
  verdict: Verdict;
  message: string;
}

export function verdictOf(analysis: Analysis): VerdictJson {
  if (!isPlanned(analysis) || !analysis.complete)
    return { verdict: 'incomplete', message: 'Sluice could not read all of this job.' };
  const { verdict, text } = explainFeasibility(analysis.plan, analysis.feasibility);
  return { verdict, message: text };
}
