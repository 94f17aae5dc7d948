import { createRequire } from 'node:module';
import { join } from 'node:path';

import { buildSync } from 'esbuild';
import { ROOT, tempFolder } from '../support/paths.ts';
import { median, timed } from './statistics.ts';

// Bundled as the product is, since the test loader's wrappers slow closures down.
const outfile = join(tempFolder(), 'analyze.cjs');
buildSync({
  entryPoints: [join(ROOT, 'server', 'sources', 'sluice', 'analyzeText.ts')],
  outfile,
  bundle: true,
  minify: true,
  platform: 'node',
});
const { analyzeText } = createRequire(import.meta.url)(
  outfile,
) as typeof import('../../server/sources/sluice/analyzeText.ts');

export const timeAnalysis = async (text: string) => median(await timed(50, 100, () => analyzeText(text)));

/**
 * How many times as long `large` takes. The two take turns, since a shared machine's speed drifts, and each turn is
 * summed, since a median of small runs would leave out garbage collection.
 */
export async function timeRatio(small: string, large: string): Promise<number> {
  const mean = async (text: string, runs: number) =>
    (await timed(0, runs, () => analyzeText(text))).reduce((sum, ms) => sum + ms) / runs;
  const ratios: number[] = [];
  for (let turn = 0; turn < 21; turn++) ratios.push((await mean(large, 5)) / (await mean(small, 50)));
  return median(ratios);
}

/** The bytes that one analysis keeps. */
export function weighAnalysis(text: string, copies = 5): number {
  const used = () => {
    gc!();
    gc!();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  };
  const kept = [analyzeText(text)];
  const before = used();
  for (let copy = 0; copy < copies; copy++) kept.push(analyzeText(text));
  return (used() - before) / (kept.length - 1);
}
