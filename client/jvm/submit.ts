/** Packages a job and submits it to a session cluster through REST. */
import { randomBytes } from 'node:crypto';
import { openAsBlob } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { setting } from '../../server/job/configOptions.ts';
import type { Project } from '../../server/export/java/project.ts';
import { isSecret } from '../../server/sources/sluice/secretsInFile.ts';
import { ClusterError, type RestClient } from '../cluster/restClient.ts';
import { build, refuseStubs } from './build.ts';
import { fitTo, type Fit } from './clusterFit.ts';
import { withTempFolder } from './folders.ts';
import { JvmError, type JvmHost } from './host.ts';
import { findJdk } from './jdk.ts';
import { maven } from './maven.ts';
import { projectOf, type JobFile } from './projectOf.ts';
import { secretsOf, settingsOf } from '../../server/export/run/settings.ts';

const SECONDS_TO_SUBMIT = 300;

export interface SubmitHost extends JvmHost {
  /** What the user should know, also after they have cancelled. */
  say?: (line: string) => void;
}

export const jobPage = (base: string, jobId: string) => `${base}/#/job/running/${jobId}/overview`;

/** Gives the path of the uploaded jar. */
async function upload({ job, java }: Fit, project: Project, rest: RestClient, host: JvmHost): Promise<string> {
  const jdk = await findJdk(host);
  return withTempFolder(async (folder) => {
    // Maven compiles it again, but only this tells errors at their lines.
    await build(jdk, job, project, folder, host);
    const packageFor = (release: number) =>
      maven(jdk, folder, ['package', `-Dmaven.compiler.release=${release}`], 'Packaging', host);
    // Flink often runs on Java 11, which cannot load classes for 17. Where that is unknown, 11 is tried first.
    await packageFor(Math.min(17, java ?? 11)).catch((error: unknown) => {
      if (java || !(error instanceof JvmError)) throw error;
      return packageFor(17);
    });
    host.progress?.(`Uploading to ${rest.address.base}`);
    const name = `${project.artifactId}.jar`;
    const form = new FormData();
    form.set('jarfile', await openAsBlob(join(folder, 'target', name), { type: 'application/java-archive' }), name);
    const uploaded = await rest.until(host.signal).request('POST', '/jars/upload', form, SECONDS_TO_SUBMIT);
    const { filename } = rest.expect('/jars/upload', v.object({ filename: v.string() }), uploaded);
    return `/jars/${encodeURIComponent(filename.split(/[\\/]/).at(-1)!)}`;
  });
}

/** Gives what became of it, in words. */
async function cancelJob(rest: RestClient, jobId: string): Promise<string> {
  try {
    await rest.request('PATCH', `/jobs/${jobId}?mode=cancel`);
    return `Job ${jobId} had started, and is cancelled.`;
  } catch (error) {
    const { status, message } = error as ClusterError;
    if (status === 409) return `Job ${jobId} had started, and ended before it could be cancelled.`;
    return `The job may be running, since it could not be cancelled. ${message} See ${jobPage(rest.address.base, jobId)}`;
  }
}

async function unlessCancelled(rest: RestClient, jobId: string, { signal, say }: SubmitHost): Promise<string> {
  if (!signal?.aborted) return jobId;
  const outcome = await cancelJob(rest, jobId);
  say?.(outcome);
  throw signal.reason;
}

/** Flink goes on with a request whose sender has left. So a cancelled one is seen through, and its job cancelled. */
export async function startJob(rest: RestClient, jar: string, request: object, host: SubmitHost): Promise<string> {
  const { signal, say } = host;
  signal?.throwIfAborted();
  // Chosen here, so that the job can be named although no answer comes.
  const jobId = randomBytes(16).toString('hex');
  const page = jobPage(rest.address.base, jobId);
  const warn = () => say?.(`The cluster is already starting job ${jobId}. Sluice waits to cancel it.`);
  signal?.addEventListener('abort', warn);
  host.progress?.('Starting the job');
  try {
    const answer = await rest.request('POST', `${jar}/run`, { ...request, jobId }, SECONDS_TO_SUBMIT);
    rest.expect(`${jar}/run`, v.object({ jobid: v.string() }), answer);
  } catch (error) {
    // A lost connection or a server's error says nothing of what Flink did.
    const isRefused = error instanceof ClusterError && error.status !== undefined && error.status < 500;
    if (isRefused) throw error;
    if (!signal?.aborted)
      throw new ClusterError(`${(error as Error).message} The job may have started all the same: see ${page}`);
  } finally {
    signal?.removeEventListener('abort', warn);
  }
  return unlessCancelled(rest, jobId, host);
}

/** Gives the job's id once the cluster has accepted it. The host's signal cancels; `rest` must have none of its own. */
export async function submit(file: JobFile, rest: RestClient, checksSlots: boolean, host: SubmitHost): Promise<string> {
  refuseStubs(projectOf(file));
  const fit = await fitTo(rest.until(host.signal), file, checksSlots, (line) => host.say?.(line));
  const project = projectOf(fit.job);
  const flinkConfiguration = settingsOf(fit.job.analysis.job.settingsInForce, project);
  if (Object.entries(flinkConfiguration).some(([key, value]) => isSecret(key, value)))
    rest.entrust(secretsOf(flinkConfiguration), "The job's passwords and keys");

  const jar = await upload(fit, project, rest, host);
  // Without one in the request, Flink takes 1 rather than the cluster's default.
  const parallelism = setting(fit.plan.job.config, 'parallelism.default');
  const request = { entryClass: project.mainClass, parallelism, flinkConfiguration };
  // The job has its own copy. A jar left behind is no reason to fail.
  const removeJar = () => rest.request('DELETE', jar).catch(() => undefined);
  return unlessCancelled(rest, await startJob(rest, jar, request, host).finally(removeJar), host);
}
