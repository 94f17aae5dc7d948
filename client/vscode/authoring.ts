import { commands, Uri, type ExtensionContext } from 'vscode';
import { EXPLAIN_COMMAND } from '../../server/protocol.ts';
import { showNewJob } from './shared/newJob.ts';

export function registerAuthoring(context: ExtensionContext): void {
  context.subscriptions.push(
    commands.registerCommand('sluice.newJob', async () => void (await showNewJob())),
    commands.registerCommand(EXPLAIN_COMMAND, (code?: string) =>
      commands.executeCommand(
        'markdown.showPreviewToSide',
        Uri.joinPath(context.extensionUri, 'docs', 'rules.md').with({ fragment: code }),
      ),
    ),
  );
}
