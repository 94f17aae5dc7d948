import { commands, window, type ExtensionContext, type Uri } from 'vscode';
import type { Server } from '../server.ts';
import { Baselines } from './baselines.ts';
import { copyOverrides } from './copyOverrides.ts';
import { plain } from './messages.ts';
import { importOnPaste } from './paste.ts';
import { showRestoreStatus } from './restoreStatus.ts';

export function registerExistingJobs(context: ExtensionContext, server: Server): void {
  const baselines = new Baselines(context, server);
  const imports = () => import('./imports.ts');
  const actions: Record<string, (uri?: Uri) => Promise<unknown>> = {
    importFile: async (uri) => (await imports()).importFile(uri),
    importCluster: async () => (await imports()).importCluster(context),
    forgetCredentials: async () => (await import('./access.ts')).forgetCredentials(context),
    pickBaseline: async () => (await import('./pickBaseline.ts')).pickBaseline(context, baselines),
    copyOverrides: () => copyOverrides(server),
  };
  for (const [name, action] of Object.entries(actions))
    context.subscriptions.push(
      commands.registerCommand(`sluice.${name}`, (uri?: Uri) =>
        action(uri).catch((error: Error) => void window.showErrorMessage(plain(error.message))),
      ),
    );
  context.subscriptions.push(importOnPaste(), ...showRestoreStatus(server, baselines));
}
