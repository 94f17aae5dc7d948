/** The server owns the baselines. The extension asks the user, shows the status and reports what only it can see. */
import type { ExtensionContext } from 'vscode';
import { RELOAD_BASELINE } from '../../../server/protocol.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { activeJob, registerAction } from '../shared/messages.ts';
import type { Server } from '../shared/server.ts';
import { copyOverrides } from './copyOverrides.ts';
import { keepBaselines } from './kept.ts';
import { pickBaseline } from './pickBaseline.ts';
import { showRestoreStatus } from './restoreStatus.ts';
import { reportSaveAs } from './saveAs.ts';

export function registerBaselines(context: ExtensionContext, server: Server, jobs: Jobs): void {
  context.subscriptions.push(
    registerAction('sluice.pickBaseline', () => pickBaseline(server, jobs)),
    registerAction('sluice.reloadBaseline', async () =>
      server.client.sendNotification(RELOAD_BASELINE, { uri: activeJob().uri.toString() }),
    ),
    registerAction('sluice.copyOverrides', () => copyOverrides(server)),
    keepBaselines(context, server),
    ...reportSaveAs(server),
    ...showRestoreStatus(server),
  );
}
