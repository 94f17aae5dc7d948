/** What the user has chosen in the panel. It is plain data, which VS Code keeps across a reload. */
import type { Layer, View } from '../model/view.ts';
import type { Camera } from '../layout/camera.ts';
import type { FromPanel, ToPanel } from '../model/messages.ts';
import { FIRST_VIEWPOINT, type Viewpoint } from '../model/viewpoint.ts';

export interface PanelState extends Viewpoint {
  /** The file that the rest is about. */
  uri?: string;
  /** The one that the Graph tab goes back to. */
  layer: Layer;
  cameras: Partial<Record<View, Camera>>;
  showsWhatIf: boolean;
  showsDetails: boolean;
}

export const FIRST_STATE: PanelState = {
  ...FIRST_VIEWPOINT,
  layer: 'tasks',
  cameras: {},
  showsWhatIf: false,
  showsDetails: true,
};

/** Another file keeps the tab, and nothing that was about the last one. */
export function stateFor(uri: string, state: PanelState): PanelState {
  const { view, layer, showsDetails } = state;
  return uri === state.uri ? state : { ...FIRST_STATE, uri, view, layer, showsDetails };
}

/** VS Code, or what stands in for it in an offline page. */
export interface Host {
  state: PanelState;
  /** Unset: there is no editor, so nothing can be revealed, applied or saved. */
  editor?: {
    post(message: FromPanel): void;
    save(state: PanelState): void;
  };
  listen(receive: (message: ToPanel) => void): void;
}
