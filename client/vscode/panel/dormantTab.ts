/** After a reload of the window, VS Code hands a panel back to the extension only once its tab comes to the front. */
import { commands, TabInputWebview, window, type Tab } from 'vscode';

/** As the commands that focus a group name them. */
const GROUPS = ['First', 'Second', 'Third', 'Fourth', 'Fifth', 'Sixth', 'Seventh', 'Eighth'];

/** VS Code puts a prefix before the view type of a tab. */
export const findTab = (viewType: string) =>
  window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .find(({ input }) => input instanceof TabInputWebview && input.viewType.endsWith(viewType));

/** There is no API to show a tab. One in a group that no command reaches is closed instead, and this gives false. */
export async function bringToFront(tab: Tab): Promise<boolean> {
  const group = GROUPS[tab.group.viewColumn - 1];
  if (!group) return window.tabGroups.close(tab).then(() => false);
  await commands.executeCommand(`workbench.action.focus${group}EditorGroup`);
  await commands.executeCommand('workbench.action.openEditorAtIndex', tab.group.tabs.indexOf(tab));
  return true;
}
