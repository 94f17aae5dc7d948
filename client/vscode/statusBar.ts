import { StatusBarAlignment, window, workspace, type ExtensionContext } from 'vscode';
import type { AnalyzedParams } from '../../server/protocol.ts';
import { count } from '../../server/text/wording.ts';
import type { Server } from './shared/server.ts';

/** The totals of the job in the active editor. */
export function registerStatusBar(context: ExtensionContext, server: Server): void {
  const item = window.createStatusBarItem('sluice.totals', StatusBarAlignment.Right, 200);
  item.name = 'Sluice: Job Totals';
  item.command = 'sluice.openGraph';
  const latest = new Map<string, AnalyzedParams>();

  const show = () => {
    const analyzed = latest.get(window.activeTextEditor?.document.uri.toString() ?? '');
    if (!analyzed?.totals) return item.hide();
    const { totals, errors } = analyzed;
    item.text = `$(${errors ? 'error' : 'type-hierarchy-sub'}) ${totals}`;
    item.tooltip = `${errors ? `The job has ${count(errors, 'error')}. ` : ''}Open its graph.`;
    item.show();
  };
  context.subscriptions.push(
    item,
    server.onAnalyzed((analyzed) => {
      latest.set(analyzed.uri, analyzed);
      show();
    }),
    window.onDidChangeActiveTextEditor(show),
    workspace.onDidCloseTextDocument(({ uri }) => {
      latest.delete(uri.toString());
      show();
    }),
  );
}
