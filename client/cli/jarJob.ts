/** Reads a jar's job as the command line's flags say. */
import type { ImportedJob } from '../../server/interop/import/importedJob.ts';
import { overlaid } from '../../server/interop/import/settings.ts';
import type { AnalysisOptions } from '../../server/analyze.ts';
import { asConfig, type RealJobFlags } from './realJobs.ts';

/** The program gets `--config` and `--set` as a cluster's configuration, so what it sets itself still wins here. */
export async function jobOfJar(
  jar: string,
  flags: RealJobFlags,
  { cluster, overrides }: AnalysisOptions,
  takesOnlyJob = false,
): Promise<ImportedJob> {
  const [{ importJar }, { withTerminalHost }] = await Promise.all([
    import('../jvm/importJar.ts'),
    import('./jvmHost.ts'),
  ]);
  const { class: className, args, flink, job } = flags;
  const config = overlaid(asConfig(cluster), asConfig(overrides));
  return withTerminalHost((host) => importJar(jar, { className, args, flink, config, job, takesOnlyJob }, host));
}
