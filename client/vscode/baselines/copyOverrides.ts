import { env, window } from 'vscode';
import { PARALLELISM_OVERRIDES } from '../../../server/protocol.ts';
import type { Server } from '../shared/server.ts';
import { activeJob, plain } from '../shared/messages.ts';

export async function copyOverrides({ client }: Server): Promise<void> {
  const uri = activeJob().uri.toString();
  const overrides = await client.sendRequest(PARALLELISM_OVERRIDES, { uri });
  if ('reason' in overrides)
    return void window.showWarningMessage(plain(`No line was copied. ${overrides.reason}`), 'Close');
  await env.clipboard.writeText(overrides.line);
  // With a button, a notification shows all its text.
  void window.showInformationMessage(`Copied the line. ${overrides.notes.join(' ')}`, 'Close');
}
