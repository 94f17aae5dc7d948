import type { Selection } from './selection.ts';
import type { View } from './view.ts';
import type { Tried } from './whatIf.ts';

/** All that an exported picture depends on besides the job. */
export interface Viewpoint {
  view: View;
  selection?: Selection;
  whatIf: readonly Tried[];
  /** How many of the scheduler's events have happened. Unset: all. */
  step?: number;
  /** Which moment of a batch job the slots are shown at: see `Run.phases`. */
  phase?: number;
}

export const FIRST_VIEWPOINT: Viewpoint = { view: 'tasks', whatIf: [] };
