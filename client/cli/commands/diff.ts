import { dirname, resolve } from 'node:path';
import colors from 'picocolors';
import { analyzeLoaded, printDiff, UsageError } from '../../../server/service.ts';
import { isUrl } from '../../cluster/address.ts';
import { javaFilesBelow } from '../../jvm/javaFiles.ts';
import { analysisOptions } from '../analysisFlags.ts';
import { checkSourceFlags, loadSource, shown } from '../loadSource.ts';
import type { SourceFlags } from '../sourceFlags.ts';
import { fail } from '../usage.ts';

export interface DiffFlags extends SourceFlags {
  setOld?: string[];
  strict?: boolean;
  format: 'text' | 'json';
}

async function readSide(source: string, flags: DiffFlags, hasCluster: boolean, set: string[] = []) {
  const options = analysisOptions({ ...flags, set });
  const loaded = await loadSource(source, flags, { ...options, takesOnlyJob: hasCluster });
  return { name: shown(source), analysis: analyzeLoaded(loaded, options) };
}

/** Two files in one folder share their classes, so only those in different folders can differ in them. */
function ownJavaOf(oldSource: string, newSource: string) {
  const [before, after] = [oldSource, newSource].map((source) =>
    source === '-' ? undefined : dirname(resolve(source)),
  );
  return before && after && before !== after ? { old: javaFilesBelow(before), next: javaFilesBelow(after) } : undefined;
}

export async function runDiff(oldSource: string, newSource: string, flags: DiffFlags): Promise<void> {
  checkSourceFlags([oldSource, newSource], flags);
  if (oldSource === '-' && newSource === '-') throw new UsageError('only one of the two can be standard input');
  const hasCluster = [oldSource, newSource].some(isUrl);
  const old = await readSide(oldSource, flags, hasCluster, flags.setOld);
  const next = await readSide(newSource, flags, hasCluster, flags.set);
  const readOwnJava = () => ownJavaOf(oldSource, newSource);
  const { text, passes } = printDiff(old, next, { ...flags, paint: colors, readOwnJava });
  console.log(text);
  if (!passes) fail();
}
