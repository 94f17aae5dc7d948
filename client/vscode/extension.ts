import type { ExtensionContext } from 'vscode';
import { registerAuthoring } from './authoring.ts';
import { registerBaselines } from './baselines/index.ts';
import { keptBaselines } from './baselines/kept.ts';
import { registerFlink } from './flink/index.ts';
import { registerImports } from './imports/index.ts';
import { Jobs } from './jobs/jobs.ts';
import { registerPanel } from './panel/index.ts';
import { createServer } from './shared/server.ts';
import { registerStatusBar } from './statusBar.ts';

// VS Code passes nothing to `deactivate`, and waits for no subscription.
let stopServer: (() => Promise<void>) | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const server = createServer(context, () => keptBaselines(context));
  const jobs = new Jobs(context, server);
  stopServer = () => server.client.stop();
  registerAuthoring(context);
  registerImports(context);
  registerFlink(context);
  registerStatusBar(context, server);
  registerPanel(context, server, jobs);
  registerBaselines(context, server, jobs);
  await server.client.start();
}

export async function deactivate(): Promise<void> {
  await stopServer?.();
}
