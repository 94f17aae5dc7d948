/** Starts the panel, in VS Code's webview or in an offline page. */
import { render } from 'preact';
import { EMBEDDED_ID, type Embedded, type ToPanel } from './model/messages.ts';
import { App } from './ui/App.tsx';
import { FIRST_JOB_STATE, FIRST_STATE, type Host, type PanelState } from './ui/state.ts';
import { isLayer } from './model/view.ts';

function inVsCode(): Host {
  const api = acquireVsCodeApi<PanelState>();
  return {
    state: { ...FIRST_STATE, ...api.getState() },
    editor: { post: (message) => api.postMessage(message), save: (state) => api.setState(state) },
    listen(receive) {
      addEventListener('message', ({ data }: MessageEvent<ToPanel>) => receive(data));
      api.postMessage({ type: 'ready' });
    },
  };
}

function offline({ file, viewpoint: { view, ...viewpoint } }: Embedded): Host {
  const layer = isLayer(view) ? view : FIRST_STATE.layer;
  // The toolkit reads the theme's colours again when the body's class changes.
  matchMedia('(prefers-color-scheme: dark)').onchange = () => document.body.classList.toggle('switched');
  return {
    state: { ...FIRST_STATE, view, layer, jobs: [[file.uri, { ...FIRST_JOB_STATE, ...viewpoint }]] },
    listen: (receive) => receive({ type: 'file', file }),
  };
}

const embedded = document.getElementById(EMBEDDED_ID)?.textContent;
const app = document.getElementById('app');
if (app) render(<App host={embedded ? offline(JSON.parse(embedded) as Embedded) : inVsCode()} />, app);
