import { isClusterKey } from '../../../server/job/clusterKeys.ts';
import { readPlan } from '../../../server/sources/plan/importPlan.ts';
import { knownSettings, overlaid } from '../../../server/sources/real/settings.ts';
import { writeSluice } from '../../../server/export/sluice/writeSluice.ts';
import { clusterConfig, listJobs } from '../../cluster/importCluster.ts';
import { isUrl } from '../../cluster/restClient.ts';
import { createFile } from '../../safeWrite.ts';
import { analysisOptions } from '../analysisFlags.ts';
import { withFile } from '../files.ts';
import { jobOfJar } from '../jarJob.ts';
import {
  asConfig,
  checkJarFlags,
  connect,
  fromCluster,
  importing,
  isJar,
  jobLines,
  readSource,
  type RealJobFlags,
} from '../realJobs.ts';
import { UsageError } from '../usage.ts';

export interface ImportFlags extends RealJobFlags {
  list?: boolean;
  out?: string;
}

async function textOf(source: string, flags: ImportFlags): Promise<string> {
  const options = analysisOptions(flags);
  const set = asConfig(options.overrides);
  // A real job already shows what the cluster's other settings made of it.
  const ofCluster = (version?: string) =>
    clusterConfig(options.cluster?.filter(({ key }) => isClusterKey(key)) ?? [], version);
  if (isJar(source)) {
    const job = await jobOfJar(source, flags, options);
    return writeSluice(job, overlaid(ofCluster(job.version), knownSettings(set)));
  }
  const job = isUrl(source) ? await fromCluster(source, flags) : readPlan(readSource(source));
  const version = flags.flink ?? job.version;
  return writeSluice({ ...job, version, config: overlaid(overlaid(job.config, ofCluster(version)), set) });
}

export function runImport(source: string, flags: ImportFlags): Promise<void> {
  const { list, out } = flags;
  checkJarFlags([source], flags);
  if (list && !isUrl(source)) throw new UsageError("--list is for a cluster's URL");
  if (flags.job && !isUrl(source) && !isJar(source)) throw new UsageError("--job is for a cluster's URL or a jar");
  return importing(source, async () => {
    if (list) return console.log(jobLines(await listJobs(connect(source, flags))));
    const text = await textOf(source, flags);
    if (out) withFile('write', out, () => createFile(out, text));
    else process.stdout.write(text);
  });
}
