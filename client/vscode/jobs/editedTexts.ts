import { Uri, workspace, type Disposable, type TextDocument } from 'vscode';
import { EDITED_TEXT, TEXT_EDITED } from '../../../server/protocol.ts';
import { nameOfFile } from '../shared/files.ts';
import { asAnswer, whileDown, type Server } from '../shared/server.ts';

/** Gives the server the plans and baselines that it cannot read from disk, and tells it when they change. */
export function serveEditedTexts({ client }: Server): Disposable[] {
  const asked = new Set<string>();

  async function textOf(address: string): Promise<string | null> {
    const uri = Uri.parse(address);
    const open = workspace.textDocuments.find((document) => document.uri.toString() === address);
    // Opening it would make a new, empty one. Its changes are not passed on, since they would be another file's.
    if (uri.scheme === 'untitled' && !open) throw new Error(`${nameOfFile(uri)} has been closed.`);
    asked.add(address);
    if (uri.scheme !== 'file') return (await import('../shared/readFile.ts')).readFile(uri);
    return open?.isDirty ? open.getText() : null;
  }

  // Once is enough, since the server asks again when it reads the file.
  const tell = ({ uri }: TextDocument) => {
    if (asked.delete(uri.toString())) client.sendNotification(TEXT_EDITED, { uri: uri.toString() }).catch(whileDown);
  };
  return [
    client.onRequest(EDITED_TEXT, ({ uri }) => asAnswer(textOf(uri))),
    workspace.onDidChangeTextDocument(({ document }) => tell(document)),
    workspace.onDidCloseTextDocument(tell),
  ];
}
