import { commands, type ExtensionContext, type Uri } from 'vscode';
import type { Actions } from './actions.ts';

/** Their code is most of Sluice, so it is loaded only when one of them is first used. */
export function registerFlink(context: ExtensionContext): void {
  let actions: Promise<Actions> | undefined;
  const load = async () => (await import('./actions.ts')).createActions(context);
  for (const name of ['run', 'stop', 'runOnCluster', 'verify', 'export'] as const)
    context.subscriptions.push(
      commands.registerCommand(`sluice.${name}`, async (target?: string | Uri) =>
        (await (actions ??= load()))[name](target),
      ),
    );
}
