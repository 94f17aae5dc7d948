import { workspace, type Uri } from 'vscode';
import { grouped, MAX_PLAN_LENGTH } from '../../../server/service.ts';

/** As the editor shows it: in its encoding, and with what is not yet saved. */
export async function readFile(uri: Uri): Promise<string> {
  if (uri.scheme !== 'untitled' && (await workspace.fs.stat(uri)).size > MAX_PLAN_LENGTH)
    throw new Error(`It is larger than ${grouped(MAX_PLAN_LENGTH)} bytes, which is Sluice's limit.`);
  return (await workspace.openTextDocument(uri)).getText();
}
