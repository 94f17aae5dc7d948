import { importedText, UsageError } from '../../../server/service.ts';
import { isUrl } from '../../cluster/address.ts';
import { createFile } from '../../safeWrite.ts';
import { analysisOptions } from '../analysisFlags.ts';
import { withFile } from '../files.ts';
import { checkJobFlag, checkSourceFlags, loadRealJob, naming } from '../loadSource.ts';
import type { SourceFlags } from '../sourceFlags.ts';

export interface ImportFlags extends SourceFlags {
  list?: boolean;
  out?: string;
}

export async function runImport(source: string, flags: ImportFlags): Promise<void> {
  const { list, out } = flags;
  checkSourceFlags([source], flags);
  if (list && !isUrl(source)) throw new UsageError("--list is for a cluster's URL");
  checkJobFlag([source], flags);
  if (list) return console.log(await (await import('../clusterJob.ts')).listOfJobs(source, flags));
  const options = analysisOptions(flags);
  const text = await naming('import', source, async () =>
    importedText(await loadRealJob(source, flags, options), options),
  );
  if (out) withFile('write', out, () => createFile(out, text));
  else process.stdout.write(text);
}
