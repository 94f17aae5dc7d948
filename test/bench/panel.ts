/**
 * From an edit to the redrawn panel: the built server over LSP, and the built panel in Chromium. This process passes the
 * messages on as the extension host does.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { webviewPage } from '../../media/export/page.tsx';
import type { ToPanel } from '../../media/model/messages.ts';
import { SNAPSHOT } from '../../server/protocol.ts';
import { type View } from '../../media/model/view.ts';
import { launchChromium } from '../editor/vscode.ts';
import { startLsp } from '../support/lspClient.ts';
import { ROOT } from '../support/paths.ts';

const URI = 'file:///bench.sluice';
const PAGE = 'http://127.0.0.1/panel';

/** A message is handled in one task and drawn in the next frame, which has been painted once a task after it runs. */
const HOST = (view: View) => `
  window.acquireVsCodeApi = () => ({ getState: () => ({ view: '${view}' }), setState() {}, postMessage() {} });
  window.deliver = (json) => new Promise((painted) => {
    dispatchEvent(new MessageEvent('message', { data: JSON.parse(json) }));
    requestAnimationFrame(() => setTimeout(() => painted(document.querySelectorAll('.drawing .target').length)));
  });`;

/** Opens `text`, and gives the milliseconds for each of `runs` edits. `edits` gives the whole new text. */
export async function measurePanel(
  text: string,
  edits: (run: number) => string,
  runs = 20,
  view: View = 'tasks',
): Promise<number[]> {
  const [lsp, browser] = await Promise.all([startLsp(), launchChromium()]);
  try {
    const page = await browser.newPage({ viewport: { width: 700, height: 850 } });
    // Every request is answered here, so none reaches a socket.
    await page.route('**/*', (route) => {
      const name = new URL(route.request().url()).pathname;
      if (name.includes('.'))
        return route.fulfill({
          body: readFileSync(join(ROOT, 'dist', name)),
          contentType: name.endsWith('css') ? 'text/css' : 'text/javascript',
        });
      return route.fulfill({
        body: webviewPage({ script: 'panel.js', style: 'panel.css' }, 'bench'),
        contentType: 'text/html',
      });
    });
    await page.addInitScript(HOST(view));
    await page.goto(PAGE);
    const redraw = async () => {
      const snapshot = await lsp.connection.sendRequest(SNAPSHOT, { uri: URI });
      if (!snapshot) throw new Error('The server does not have the file.');
      const message: ToPanel = { type: 'file', file: { uri: URI, name: 'bench.sluice', snapshot } };
      const drawn = await page.evaluate(
        (json) => (Reflect.get(window, 'deliver') as (json: string) => Promise<number>)(json),
        JSON.stringify(message),
      );
      if (!drawn) throw new Error('The panel drew nothing.');
    };
    await lsp.open(URI, text);
    await redraw();
    const times: number[] = [];
    for (let run = 0; run < runs; run++) {
      const next = edits(run);
      const start = performance.now();
      await lsp.change(URI, { text: next });
      await redraw();
      times.push(performance.now() - start);
    }
    return times;
  } finally {
    await Promise.all([lsp.stop(), browser.close()]);
  }
}
