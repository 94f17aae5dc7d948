/** Reads a job from wherever an argument points: a plan's file, a cluster or a jar. */
import { existsSync } from 'node:fs';
import type { Overrides } from '../../server/job/settings.ts';
import { MAX_PLAN_LENGTH } from '../../server/sources/plan/findPlan.ts';
import { ImportError, type ImportedJob } from '../../server/sources/real/importedJob.ts';
import { masked } from '../../server/text/secrets.ts';
import { looksLikeAddress, shownAddress } from '../cluster/address.ts';
import { importFromCluster, isActive, listJobs, type ListedJob } from '../cluster/importCluster.ts';
import { clientFor, hideArguments, withHint } from '../cluster/environment.ts';
import { ClusterError, isUrl, type RestClient } from '../cluster/restClient.ts';
import type { AnalysisFlags } from './analysisFlags.ts';
import { readText } from './files.ts';
import { printable } from './findingsText.ts';
import { UsageError } from './usage.ts';

export interface RealJobFlags extends AnalysisFlags {
  job?: string;
  timeout?: number;
  class?: string;
  args: string[];
}

/** Also one with a slip in it, which must not be repeated as the name of a missing file. */
const isAddress = (source: string) => isUrl(source) || (looksLikeAddress(source) && !existsSync(source));

export const isJar = (source: string) => !isAddress(source) && /\.jar$/i.test(source);

/** A URL may hold a password. */
export const shown = (source: string) =>
  source === '-' ? 'standard input' : isAddress(source) ? shownAddress(source) : source;

export function checkJarFlags(sources: string[], { args, class: className }: RealJobFlags): void {
  hideArguments(sources.filter(isUrl));
  if (sources.some(isJar)) return;
  if (args.length) throw new UsageError(`too many arguments: ${masked(shown(args[0]!))} would be for a jar's program`);
  if (className) throw new UsageError('--class is for a jar');
}

/** Turns what is wrong with `source` into a message. */
export async function importing<T>(source: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ImportError)
      throw new UsageError(printable(`cannot import ${shown(source)}. ${error.message}`));
    throw error instanceof ClusterError ? new UsageError(withHint(error)) : error;
  }
}

export function readSource(path: string): string {
  if (isAddress(path))
    throw new UsageError(`there is no file ${shown(path)}, and a cluster's address starts with http:// or https://`);
  return readText(path, MAX_PLAN_LENGTH);
}

export const connect = (url: string, { timeout }: RealJobFlags) => clientFor(url, timeout);

export const jobLines = (jobs: ListedJob[]) =>
  printable(jobs.map(({ jid, state, name }) => `${jid}  ${state.padEnd(12)}  ${name.replace(/\s+/g, ' ')}`).join('\n'));

async function chooseJob(client: RestClient, wanted: string | undefined): Promise<string> {
  const jobs = await listJobs(client);
  const { base } = client.address;
  if (!jobs.length) throw new UsageError(`${base} has no jobs`);
  const isWanted = ({ jid, name }: ListedJob) =>
    name === masked(wanted!) || (wanted!.length > 3 && jid.startsWith(wanted!.toLowerCase()));
  const matching = wanted === undefined ? jobs : jobs.filter(isWanted);
  const [job, ...others] = matching.some(isActive) ? matching.filter(isActive) : matching;
  if (!job) throw new UsageError(`${base} has no job ${wanted}. It has:\n${jobLines(jobs)}`);
  if (others.length) throw new UsageError(`${base} has several jobs. Choose one with --job:\n${jobLines(matching)}`);
  return job.jid;
}

export async function fromCluster(url: string, flags: RealJobFlags): Promise<ImportedJob> {
  const client = connect(url, flags);
  const jobId = client.address.jobId ?? (await chooseJob(client, flags.job));
  return importFromCluster(client, jobId, (unread) => process.stderr.write(`${printable(unread.join('\n'))}\n`));
}

export const asConfig = (overrides: Overrides = []) =>
  Object.fromEntries(overrides.map(({ key, value }) => [key, [value].flat().join(';')]));
