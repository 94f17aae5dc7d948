/** What an editor and the server say to each other about a file's baseline. */
import type { RestoreReport } from '../flink/restoreReport.ts';

/** A request with `SetBaselineParams`. Answers with a `BaselineStatus`. */
export const SET_BASELINE = 'sluice/setBaseline';
/** A request with `{ uri }`. Answers with a `BaselineStatus`. */
export const BASELINE_STATUS = 'sluice/baselineStatus';
/** A request with `{ uri }`. Answers with `ParallelismOverrides`. */
export const PARALLELISM_OVERRIDES = 'sluice/parallelismOverrides';

/** The same file at a git revision, or the text of a `.sluice` file or plan. */
export type Baseline = { revision: string } | { label: string; text: string };

export interface SetBaselineParams {
  uri: string;
  /** Unset: none. */
  baseline?: Baseline;
}

export interface BaselineStatus extends Partial<Pick<RestoreReport, 'restore' | 'headline'>> {
  /** Unset: there is no baseline. */
  label?: string;
  /** Why the one that was asked for cannot be used. */
  problem?: string;
}
