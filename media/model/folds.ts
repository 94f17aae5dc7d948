/** What a picture folds to stay small, and how much of that can be unfolded. */
import type { Plan } from '../../server/flink/plan.ts';
import { grouped } from '../../server/text/wording.ts';
import type { View } from './view.ts';

/** `slots` are the slots and TaskManagers that are alike; `slotContents` the subtasks in one slot. */
export type Fold = 'chains' | 'subtasks' | 'slots' | 'slotContents' | 'regions';

export const FOLDS_IN: Record<View, readonly Fold[]> = {
  operators: [],
  tasks: ['chains'],
  subtasks: ['subtasks'],
  slots: ['slots', 'slotContents'],
  schedule: ['regions'],
  failover: ['subtasks'],
};

const MOST_UNFOLDED = 10_000;

/** What a picture would hold with the fold open, by the names of the things. */
function unfoldedSize({ summary, job }: Plan, fold: Fold): Record<string, number> {
  const { operators, subtasks, regions } = summary;
  const sizes: Record<Fold, Record<string, number>> = {
    chains: { operators },
    subtasks: { subtasks },
    slots: { subtasks, TaskManagers: job.taskManagers ?? 0 },
    // Only the slots that are drawn show their contents, and `slots` limits those.
    slotContents: {},
    regions: { regions },
  };
  return sizes[fold];
}

function whyFolded(plan: Plan, fold: Fold): string | undefined {
  const [what, amount] = Object.entries(unfoldedSize(plan, fold)).find(([, each]) => each > MOST_UNFOLDED) ?? [];
  if (amount === undefined) return undefined;
  return `Parts stay folded: this job has ${grouped(amount)} ${what}, and Sluice unfolds at most ${grouped(MOST_UNFOLDED)}.`;
}

/** Those of the wanted folds that the view can open, and why the others stay as they are. */
export function unfold(plan: Plan, view: View, wanted: readonly Fold[]): { unfolded: Fold[]; refusals: string[] } {
  const folds = FOLDS_IN[view].filter((fold) => wanted.includes(fold));
  return {
    unfolded: folds.filter((fold) => !whyFolded(plan, fold)),
    refusals: folds.flatMap((fold) => whyFolded(plan, fold) ?? []),
  };
}
