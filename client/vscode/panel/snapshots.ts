import { posix } from 'node:path';
import type { TextDocument } from 'vscode';
import type { ShownFile } from '../../../media/model/messages.ts';
import { SNAPSHOT } from '../../../server/protocol.ts';
import type { Server } from '../shared/server.ts';

/** Any other document is read as a plan from Flink. */
export const isJobFile = (document: TextDocument) => document.languageId === 'sluice';

export const nameOf = ({ uri }: TextDocument) => posix.basename(uri.path);

/** Unset until the server has been told of the document. Rejects while the server is down. */
export async function fetchFile({ client }: Server, document: TextDocument): Promise<ShownFile | undefined> {
  const uri = document.uri.toString();
  const snapshot = await client.sendRequest(SNAPSHOT, { uri });
  return snapshot ? { uri, name: nameOf(document), snapshot } : undefined;
}
