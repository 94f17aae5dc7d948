import type { ExtensionContext } from 'vscode';
import { registerAction } from '../shared/messages.ts';
import { importOnPaste } from './paste.ts';

export function registerImports(context: ExtensionContext): void {
  context.subscriptions.push(
    registerAction('sluice.importFile', async (target) => (await import('./imports.ts')).importFile(target)),
    registerAction('sluice.importCluster', async () => (await import('./imports.ts')).importCluster(context)),
    importOnPaste(),
  );
}
