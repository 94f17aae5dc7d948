/** Export, verify, and submitting to a cluster. */
import { basename, join, resolve } from 'node:path';
import { commands, env, Uri, window, workspace, type ExtensionContext } from 'vscode';
import { differencesFrom, verdictText } from '../../../server/interop/java/comparison.ts';
import { isReplayable } from '../../../server/interop/java/replay.ts';
import { count } from '../../../server/wording.ts';
import type { RestClient } from '../../cluster/restClient.ts';
import { refuseStubs } from '../../jvm/build.ts';
import { writeExport } from '../../jvm/exportFolder.ts';
import { projectOf } from '../../jvm/projectOf.ts';
import { ClusterUnfit, jobPage, submit } from '../../jvm/submit.ts';
import { askFlink } from '../../jvm/verify.ts';
import { askForCluster, withCluster } from '../existingJobs/clusters.ts';
import { plain } from '../existingJobs/messages.ts';
import { withJvm } from './host.ts';
import { showProblems, type OpenJob } from './jobs.ts';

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

export async function verifyJob({ path, analysis }: OpenJob): Promise<void> {
  if (!isReplayable(analysis)) return showProblems('Flink cannot be asked while the file has errors.');
  const [result] =
    (await withJvm(`Verifying ${basename(path)}`, (host) => askFlink([analysis], undefined, host))) ?? [];
  if (!result) return;
  const differences = differencesFrom(result.answer, analysis);
  const verdict = verdictText(result.release.flink, result.answer, differences);
  if (!differences.length) return void window.showInformationMessage(plain(verdict));
  await window.showTextDocument(await workspace.openTextDocument({ content: `${basename(path)}: ${verdict}\n` }));
}

export async function submitJob(context: ExtensionContext, job: OpenJob): Promise<void> {
  refuseStubs(projectOf(job));
  const url = await askForCluster(context);
  // This settles the credentials, before anything is built.
  const rest = url && (await withCluster(context, url, (client) => client.get('/overview').then(() => client)));
  if (!rest) return;
  const attempt = (client: RestClient, checksSlots: boolean) =>
    withJvm(`Submitting ${basename(job.path)}`, (host) => submit(job, client, checksSlots, host));
  const jobId = await attempt(rest, true).catch(async (error: unknown) => {
    if (!(error instanceof ClusterUnfit && error.lacksSlots)) throw error;
    const detail = 'A cluster on Kubernetes or YARN may add TaskManagers for it.';
    const chosen = await window.showWarningMessage(error.message, { modal: true, detail }, 'Submit Anyway');
    return chosen && attempt(rest, false);
  });
  if (!jobId) return;
  void window
    .showInformationMessage(`Submitted as job ${jobId}.`, 'Open Web UI')
    .then((chosen) => chosen && env.openExternal(Uri.parse(jobPage(rest.address.base, jobId))));
}
