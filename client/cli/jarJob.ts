/** Reads a jar's job as the command line's flags say. */
import type { ImportedJob } from '../../server/sources/real/importedJob.ts';
import { overlaid } from '../../server/sources/real/settings.ts';
import type { TextOptions } from '../../server/sources/sluice/analyzeText.ts';
import { asConfig, type RealJobFlags } from './realJobs.ts';

/** The program gets `--config` and `--set` as a cluster's configuration, so what it sets itself still wins here. */
export async function jobOfJar(
  jar: string,
  flags: RealJobFlags,
  { cluster, overrides }: TextOptions,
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
