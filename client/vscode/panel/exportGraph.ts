import { posix } from 'node:path';
import { commands, env, Uri, window, workspace, type TextDocument } from 'vscode';
import type { ExportFormat } from '../../../media/model/messages.ts';
import type { Viewpoint } from '../../../media/model/viewpoint.ts';
import { systemReason } from '../../systemErrors.ts';
import { plain } from '../shared/messages.ts';
import type { Server } from '../shared/server.ts';
import { fetchFile, nameOf } from './snapshots.ts';

const FILE_TYPES: Record<ExportFormat, [label: string, extension: string]> = {
  svg: ['SVG', 'svg'],
  mermaid: ['Mermaid', 'mmd'],
};

/** A file on this machine is replaced whole or not at all. Other file systems are VS Code's to write. */
async function save(target: Uri, text: string): Promise<void> {
  if (target.scheme !== 'file') return workspace.fs.writeFile(target, Buffer.from(text));
  const { replaceFile } = await import('../../safeWrite.ts');
  try {
    replaceFile(target.fsPath, text);
  } catch (error) {
    throw new Error(`Cannot write ${target.fsPath}: ${systemReason(error) ?? String(error)}.`, { cause: error });
  }
}

async function drawAndSave(server: Server, document: TextDocument, viewpoint: Viewpoint, format: ExportFormat) {
  const { exportView } = await import('../../../media/export/index.ts');
  const file = await fetchFile(server, document);
  const drawing = file && exportView(file, viewpoint, format);
  if (!drawing) return void window.showWarningMessage('This file has no operators to draw.');

  const [label, extension] = FILE_TYPES[format];
  const name = `${posix.parse(nameOf(document)).name}.${extension}`;
  const folder = document.isUntitled ? workspace.workspaceFolders?.[0]?.uri : Uri.joinPath(document.uri, '..');
  const target = await window.showSaveDialog({
    title: `Export Graph as ${label}`,
    defaultUri: folder && Uri.joinPath(folder, name),
    filters: { [label]: [extension] },
  });
  if (!target) return;
  await save(target, drawing);
  void window.showInformationMessage(`Saved the graph as ${label}.`, 'Open', 'Copy').then((choice) => {
    if (choice === 'Open') void commands.executeCommand('vscode.open', target);
    if (choice === 'Copy') void env.clipboard.writeText(drawing);
  });
}

export const exportGraph: typeof drawAndSave = (...given) =>
  drawAndSave(...given).catch((error: Error) => void window.showErrorMessage(plain(error.message)));
