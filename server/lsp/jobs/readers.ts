/** How each kind of job is read, and what has to be watched for it. */
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { getSystemErrorMap } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { analyze, type Analysis } from '../../analysis/analyze.ts';
import type { Baseline, ClusterRef, JarRef, JobRef } from '../../protocol.ts';
import { looksLikePlan, MAX_PLAN_LENGTH } from '../../sources/plan/findPlan.ts';
import type { ImportedJob } from '../../sources/real/importedJob.ts';
import { analyzeText } from '../../sources/sluice/analyzeText.ts';
import { masked } from '../../text/secrets.ts';
import { code, grouped } from '../../text/wording.ts';
import { readAtRevision } from './git.ts';
import { LoadError, type LoadContext, type Reader } from './loader.ts';
import type { JavaTools, Providers } from './providers.ts';

/** The first of `files` that git has at the revision. Those after the first are the names that it had before. */
export interface AtRevision {
  revision: string;
  files: string[];
}

export type Loadable = JobRef | AtRevision | Exclude<Baseline, { revision: string }>;

export interface LoadedJob {
  /** Without findings, which depend on the settings and which a baseline does not need. */
  analysis: Analysis;
  /** What to call it in a sentence. */
  label: string;
}

/** What reading needs from the editor and from whoever started the server. */
export interface Host extends Providers {
  isTrusted(): boolean;
  javaTools(): JavaTools;
  /** A file's text, if the editor has another than the disk. */
  editedText(uri: string): Promise<string | null>;
}

function pathOf(uri: string): string | undefined {
  try {
    const path = fileURLToPath(uri);
    return path.includes('\0') ? undefined : path;
  } catch {
    return undefined;
  }
}

const nameOf = (uri: string) => basename(pathOf(uri) ?? uri.replace(/^[^/]*:|[?#].*/g, ''));

export function labelOf(job: Loadable): string {
  if ('revision' in job) return job.revision === 'HEAD' ? 'the last commit' : job.revision;
  if ('text' in job) return job.label;
  if ('cluster' in job) return 'the job on its cluster';
  return nameOf('jar' in job ? job.jar : 'plan' in job ? job.plan : job.file);
}

const ofImported = async (imported: ImportedJob, uri: string): Promise<Analysis> =>
  analyze((await import('../../sources/real/source.ts')).realSource(imported, uri), { rules: [] });

const ofPlan = async (text: string, uri: string) =>
  ofImported((await import('../../sources/plan/readPlan.ts')).readPlan(text), uri);

const ofText = async (text: string, uri = '') =>
  looksLikePlan(text) ? ofPlan(text, uri) : analyzeText(text, { uri, rules: [] });

function whyUnreadable(path: string, { code, errno = 0, message }: NodeJS.ErrnoException): never {
  if (code === 'ENOENT') throw new LoadError(`There is no file ${basename(path)}.`);
  throw new LoadError(`Cannot read ${basename(path)}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`);
}

/** Reading a pipe or a device would never end. */
async function sizeOf(path: string): Promise<number> {
  const stats = await stat(path).catch((error: Error) => whyUnreadable(path, error));
  if (!stats.isFile()) throw new LoadError(`${basename(path)} is not a file.`);
  return stats.size;
}

async function textOf(uri: string, host: Host, { watch }: LoadContext): Promise<string> {
  const path = pathOf(uri);
  if (path) watch([path]);
  const edited = await host.editedText(uri);
  if (edited !== null) return edited;
  if (!path) throw new LoadError(`${nameOf(uri)} is not a file on this machine.`);
  if ((await sizeOf(path)) > MAX_PLAN_LENGTH)
    throw new LoadError(`${nameOf(uri)} is larger than ${grouped(MAX_PLAN_LENGTH)} bytes, which is Sluice's limit.`);
  return legacyHookDecode(await readFile(path).catch((error: Error) => whyUnreadable(path, error)));
}

async function fromGit(job: AtRevision, host: Host, context: LoadContext): Promise<LoadedJob> {
  // A repository's own configuration can make git run commands.
  if (!host.isTrusted()) throw new LoadError('Git is read only in a trusted folder.');
  for (const [index, uri] of job.files.entries()) {
    const path = pathOf(uri);
    const text = path && (await readAtRevision(path, job.revision, context));
    if (text === undefined) continue;
    return { analysis: await ofText(text, uri), label: index ? `${nameOf(uri)} in ${labelOf(job)}` : labelOf(job) };
  }
  throw new LoadError(`Git does not have this file at ${code(job.revision)}.`);
}

async function fromJar(job: JarRef, host: Host, context: LoadContext): Promise<Analysis> {
  if (!host.isTrusted()) throw new LoadError('Reading a jar runs its code, so it needs a trusted folder.');
  if (job.argsWithheld) throw new LoadError('Its arguments held a secret, so they were not kept. Choose it again.');
  const path = pathOf(job.jar);
  if (!path) throw new LoadError(`${nameOf(job.jar)} is not a file on this machine.`);
  context.watch([path]);
  await sizeOf(path);
  return ofImported(await host.readJar(path, job, host.javaTools(), context), job.jar);
}

async function fromCluster(job: ClusterRef, host: Host, context: LoadContext): Promise<LoadedJob> {
  const imported = await host.readCluster(job, context);
  const label = imported.name ? `the job "${masked(imported.name)}" on its cluster` : labelOf(job);
  // The address is left out: another editor may have sent it with a password.
  return { analysis: await ofImported(imported, `flink-job:${job.jobId}`), label };
}

async function read(job: Loadable, host: Host, context: LoadContext): Promise<LoadedJob> {
  if ('revision' in job) return fromGit(job, host, context);
  if ('cluster' in job) return fromCluster(job, host, context);
  const label = labelOf(job);
  if ('text' in job) return { label, analysis: await ofText(job.text) };
  if ('jar' in job) return { label, analysis: await fromJar(job, host, context) };
  if ('plan' in job) return { label, analysis: await ofPlan(await textOf(job.plan, host, context), job.plan) };
  return { label, analysis: await ofText(await textOf(job.file, host, context), job.file) };
}

export const readerFor = (job: Loadable, host: Host): Reader<LoadedJob> => ({
  read: (context) => read(job, host, context),
  isUnwatchable: 'cluster' in job,
});
