import type { WhatIf } from '../../server/protocol.ts';
import type { Layer, View } from './view.ts';
import type { Selection } from './selection.ts';
import { NO_WHAT_IF } from './whatIf.ts';

/** All that a picture depends on besides the job. */
export interface Viewpoint {
  view: View;
  selection?: Selection;
  whatIf: WhatIf;
  /** How many of the scheduler's events have happened. Unset: all. */
  step?: number;
  /** Which moment of a batch job the slots are shown at: see `Run.phases`. */
  phase?: number;
}

export const FIRST_VIEWPOINT: Viewpoint = { view: 'tasks', whatIf: NO_WHAT_IF };
