import { join, resolve } from 'node:path';
import { commands, Uri, window, workspace } from 'vscode';
import { count } from '../../../server/service.ts';
import { writeExport } from '../../jvm/exportFolder.ts';
import { projectOf } from '../../jvm/projectOf.ts';
import { plain } from '../shared/messages.ts';
import type { OpenJob } from './jobs.ts';

export async function exportJob(job: OpenJob): Promise<void> {
  const { artifactId } = projectOf(job);
  const folder = await window.showInputBox({
    title: 'Export as Maven Project',
    prompt: 'The folder to write it to. Files that Sluice did not generate are never overwritten.',
    value: join(job.path, '..', artifactId),
    ignoreFocusOut: true,
  });
  if (!folder?.trim()) return;
  const target = resolve(job.path, '..', folder.trim());
  const { project, notes } = writeExport(target, job);
  const { mainFile, missing } = project;
  await window.showTextDocument(Uri.file(join(target, mainFile)));
  const stubs = missing.length ? `, with ${count(missing.length, 'stub')} marked TODO` : '';
  void window
    .showInformationMessage(
      plain([`Exported to ${workspace.asRelativePath(target)}${stubs}.`, ...notes].join(' ')),
      'Open Folder',
    )
    .then(
      (chosen) => chosen && commands.executeCommand('vscode.openFolder', Uri.file(target), { forceNewWindow: true }),
    );
}
