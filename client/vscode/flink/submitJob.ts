import { basename } from 'node:path';
import { env, Uri, window, type ExtensionContext } from 'vscode';
import type { RestClient } from '../../cluster/restClient.ts';
import { refuseStubs } from '../../../server/service.ts';
import { ClusterUnfit } from '../../jvm/clusterFit.ts';
import { projectOf } from '../../jvm/projectOf.ts';
import { jobPage, submit } from '../../jvm/submit.ts';
import { withAccess } from '../clusters/access.ts';
import { askForCluster, withProgress } from '../clusters/clusters.ts';
import { plain } from '../shared/messages.ts';
import { withJvm } from '../shared/jvm.ts';
import type { OpenJob } from './jobs.ts';

/** Unset if the user gives up. */
async function submitTo(rest: RestClient, job: OpenJob, say: (line: string) => void) {
  const attempt = (checksSlots: boolean) =>
    withJvm(`Submitting ${basename(job.path)}`, (host) => submit(job, rest, checksSlots, { ...host, say }));
  const jobId = await attempt(true).catch(async (error: unknown) => {
    if (!(error instanceof ClusterUnfit && error.lacksSlots)) throw error;
    const detail = 'A cluster on Kubernetes or YARN may add TaskManagers for it.';
    const chosen = await window.showWarningMessage(error.message, { modal: true, detail }, 'Submit Anyway');
    return chosen && attempt(false);
  });
  return jobId ? { jobId, page: jobPage(rest.address.base, jobId) } : undefined;
}

export async function submitJob(context: ExtensionContext, job: OpenJob): Promise<void> {
  refuseStubs(projectOf(job));
  const url = await askForCluster(context);
  // What lets Sluice in is kept even if the job then does not fit or compile.
  if (!url || !(await withAccess(context, url, (rest) => withProgress(rest, (each) => each.get('/overview'))))) return;
  const said = new Set<string>();
  const say = (line: string) => {
    if (!said.has(line)) void window.showWarningMessage(plain(line));
    said.add(line);
  };
  const started = await withAccess(context, url, (rest) => submitTo(rest, job, say));
  if (!started) return;
  void window
    .showInformationMessage(`Submitted as job ${started.jobId}.`, 'Open Web UI')
    .then((chosen) => chosen && env.openExternal(Uri.parse(started.page)));
}
