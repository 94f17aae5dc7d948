import { join } from 'node:path';
import { count, LineIndex, printableLine } from '../../../server/service.ts';
import { writeExport } from '../../jvm/exportFolder.ts';
import type { AnalysisFlags } from '../analysisFlags.ts';
import { withJobFile } from './jobFile.ts';

export function exportJob(path: string, flags: AnalysisFlags & { out: string }): Promise<void> {
  return withJobFile(path, flags, async (job) => {
    const { project, notes } = writeExport(flags.out, job);
    const { files, missing, mainFile, release } = project;
    const lines = new LineIndex(job.analysis.text);
    const report = [
      `Exported for Flink ${release.flink}:`,
      ...[...files.keys()].map((file) => `  ${join(flags.out, file)}`),
      ...(missing.length ? [`${count(missing.length, 'stub')}, marked TODO in ${mainFile.split('/').at(-1)}:`] : []),
      ...missing.map(({ span, message }) => `  ${path}:${lines.positionAt(span.start).line + 1}: ${message}`),
      ...notes,
    ];
    console.log(report.map(printableLine).join('\n'));
  });
}
