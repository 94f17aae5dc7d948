/** What the user has chosen in the panel. It is plain data, which VS Code keeps across a reload. */
import type { JobRef } from '../../server/protocol.ts';
import type { Camera } from '../layout/camera.ts';
import type { Fold } from '../model/folds.ts';
import type { FromPanel, ToPanel } from '../model/messages.ts';
import type { Layer, View } from '../model/view.ts';
import type { Viewpoint } from '../model/viewpoint.ts';

const MOST_JOBS = 30;

export interface MovedCamera extends Camera {
  /** What `JobState.picks` was when the user last moved it. After a later pick it follows the selection. */
  picks?: number;
}

/** What belongs to one job, and is there again when the panel comes back to it. */
export interface JobState extends Omit<Viewpoint, 'view'> {
  /** How often something was selected. Selecting the same thing again counts, and brings it back into sight. */
  picks: number;
  cameras: Partial<Record<View, MovedCamera>>;
  unfolded: readonly Fold[];
  showsWhatIf: boolean;
  /** Why changes have left the what-if, until the user has seen it. */
  dropped: readonly string[];
}

/** What stays the same from job to job. */
export interface Preferences {
  view: View;
  /** The one that the Graph tab goes back to. */
  layer: Layer;
  showsDetails: boolean;
}

export interface PanelState extends Preferences {
  /** The job that is shown, by which the extension finds it after a reload. */
  uri?: string;
  ref?: JobRef;
  /** The one that was changed last comes first. */
  jobs: [uri: string, state: JobState][];
}

export const FIRST_JOB_STATE: JobState = {
  whatIf: [],
  picks: 0,
  cameras: {},
  unfolded: [],
  showsWhatIf: false,
  dropped: [],
};

export const FIRST_STATE: PanelState = { view: 'tasks', layer: 'tasks', showsDetails: true, jobs: [] };

export const stateOfJob = ({ jobs }: PanelState, uri: string) =>
  jobs.find(([other]) => other === uri)?.[1] ?? FIRST_JOB_STATE;

export function withoutJob(state: PanelState, uri: string): PanelState {
  return { ...state, jobs: state.jobs.filter(([other]) => other !== uri) };
}

export type JobUpdate = (state: JobState) => Partial<JobState>;

export function withJob(state: PanelState, uri: string, update: JobUpdate): PanelState {
  const own = stateOfJob(state, uri);
  const others = withoutJob(state, uri).jobs.slice(0, MOST_JOBS - 1);
  return { ...state, jobs: [[uri, { ...own, ...update(own) }], ...others] };
}

export const selecting =
  (selection: JobState['selection']): JobUpdate =>
  ({ picks }) => ({ selection, picks: picks + 1 });

/** For a selection from outside the picture, which may not run in the phase that was chosen. */
export const seeking =
  (selection: JobState['selection']): JobUpdate =>
  (state) => ({ ...selecting(selection)(state), phase: undefined });

/** VS Code, or what stands in for it in an offline page. */
export interface Host {
  state: PanelState;
  /** Unset: there is no editor, so nothing can be checked, revealed, applied or saved. */
  editor?: {
    post(message: FromPanel): void;
    save(state: PanelState): void;
  };
  listen(receive: (message: ToPanel) => void): void;
}
