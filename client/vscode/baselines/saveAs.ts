import { window, workspace, type Disposable, type TextDocument } from 'vscode';
import { SAVED_AS } from '../../../server/protocol.ts';
import { whileDown, type Server } from '../shared/server.ts';

/**
 * VS Code has no event for "Save As". What an extension sees is that another document is given the active one's text,
 * and is then saved while the active one is still the same.
 */
export function reportSaveAs({ client }: Server): Disposable[] {
  let copy: { from: TextDocument; to: TextDocument } | undefined;

  const noteCopy = (to: TextDocument) => {
    const from = window.activeTextEditor?.document;
    if (!from || from === to || from.languageId !== 'sluice' || to.uri.scheme === 'git') return;
    if (from.lineCount === to.lineCount && from.getText() === to.getText()) copy = { from, to };
  };
  return [
    workspace.onDidOpenTextDocument(noteCopy),
    workspace.onDidChangeTextDocument(({ document }) => noteCopy(document)),
    window.onDidChangeActiveTextEditor(() => (copy = undefined)),
    // After the save, the message could be overtaken by the one that closes an untitled file, and so ends its baseline.
    workspace.onWillSaveTextDocument((saving) => {
      const to = saving.document.uri.toString();
      if (copy?.to.uri.toString() !== to) return;
      saving.waitUntil(client.sendNotification(SAVED_AS, { from: copy.from.uri.toString(), to }).catch(whileDown));
      copy = undefined;
    }),
  ];
}
