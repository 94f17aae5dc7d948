/** Stores the server's choices of baselines from one start to the next. It never reads or changes them. */
import { TabInputText, window, type Disposable, type ExtensionContext } from 'vscode';
import { BASELINE_CHOSEN, type RememberedBaseline } from '../../../server/protocol.ts';
import type { Server } from '../shared/server.ts';

const PREFIX = 'baseline ';

/** An untitled file may have been closed while the server was not running, and the next one gets its address. */
function isGone(uri: string): boolean {
  if (!uri.startsWith('untitled:')) return false;
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  return !tabs.some(({ input }) => input instanceof TabInputText && input.uri.toString() === uri);
}

export function keptBaselines({ workspaceState }: ExtensionContext): Record<string, RememberedBaseline> {
  const kept: Record<string, RememberedBaseline> = {};
  for (const key of workspaceState.keys().filter((it) => it.startsWith(PREFIX))) {
    const uri = key.slice(PREFIX.length);
    const choice = workspaceState.get<RememberedBaseline>(key);
    if (choice && !isGone(uri)) kept[uri] = choice;
    else void workspaceState.update(key, undefined);
  }
  return kept;
}

export function keepBaselines({ workspaceState }: ExtensionContext, { client }: Server): Disposable {
  return client.onNotification(BASELINE_CHOSEN, ({ uri, choice }) => void workspaceState.update(PREFIX + uri, choice));
}
