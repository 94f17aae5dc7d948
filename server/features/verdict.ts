/** The answer to "Will it run?", as short as the status bar and the CodeLens need it. */
import { explainFeasibility, type Answer } from '../explain/feasibility.ts';
import { describeTotals } from '../explain/slots.ts';
import type { Planned } from '../flink/feasibility/planned.ts';
import type { Plan } from '../flink/plan.ts';

export const totalsOf = ({ summary, streamGraph }: Plan) => describeTotals(summary, streamGraph.adaptive);

export interface Headline {
  /** The totals, and the verdict if there is one. */
  title: string;
  answer: Answer;
}

/** Unset when there is nothing to count. */
export function headlineOf({ plan, feasibility }: Planned): Headline | undefined {
  if (!plan.summary.tasks) return undefined;
  const answer = explainFeasibility(plan, feasibility);
  // Most files state no cluster, and there is nothing wrong with that.
  return { title: answer.verdict === 'unknown' ? totalsOf(plan) : `${totalsOf(plan)} · ${answer.label}`, answer };
}
