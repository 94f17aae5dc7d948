import { dirname, resolve } from 'node:path';
import { isPlanned } from '../../../server/analysis/analyze.ts';
import { diagnosticsJson } from '../../../server/export/diagnostics.ts';
import { diffJobs, hasJava, type OwnJava } from '../../../server/restore/diffJobs.ts';
import { analyzeLoaded, type LoadedAnalysis } from '../../../server/sources/anySource.ts';
import { printableJson } from '../../../server/text/printable.ts';
import { isUrl } from '../../cluster/address.ts';
import { javaFilesBelow } from '../../jvm/javaFiles.ts';
import { analysisOptions } from '../analysisFlags.ts';
import { diffText } from '../diffText.ts';
import { findingsText } from '../findingsText.ts';
import { checkSourceFlags, loadSource, shown } from '../loadSource.ts';
import type { SourceFlags } from '../sourceFlags.ts';
import { fail, UsageError } from '../usage.ts';

export interface DiffFlags extends SourceFlags {
  setOld?: string[];
  strict?: boolean;
  format: 'text' | 'json';
}

interface Side {
  source: string;
  analysis: LoadedAnalysis;
}

async function readSide(source: string, flags: DiffFlags, hasCluster: boolean, set: string[] = []): Promise<Side> {
  const options = analysisOptions({ ...flags, set });
  const loaded = await loadSource(source, flags, { ...options, takesOnlyJob: hasCluster });
  return { source, analysis: analyzeLoaded(loaded, options) };
}

/** Only the errors that keep the job from being read, or for which Flink rejects it. */
const errorsOf = ({ source, analysis }: Side) => ({
  file: shown(source),
  ...analysis,
  findings: analysis.valid ? [] : analysis.findings.filter(({ severity }) => severity === 'error'),
});

/** Two files in one folder share their classes, so only those in different folders can differ in them. */
function ownJavaOf(old: Side, next: Side): OwnJava | undefined {
  const [before, after] = [old, next].map(({ source, analysis }) =>
    source !== '-' && hasJava(analysis.job) ? dirname(resolve(source)) : undefined,
  );
  return before && after && before !== after ? { old: javaFilesBelow(before), next: javaFilesBelow(after) } : undefined;
}

export async function runDiff(oldSource: string, newSource: string, flags: DiffFlags): Promise<void> {
  checkSourceFlags([oldSource, newSource], flags);
  if (oldSource === '-' && newSource === '-') throw new UsageError('only one of the two can be standard input');
  const hasCluster = [oldSource, newSource].some(isUrl);
  const old = await readSide(oldSource, flags, hasCluster, flags.setOld);
  const next = await readSide(newSource, flags, hasCluster, flags.set);
  const [was, is] = [old.analysis, next.analysis];
  const errors = [old, next].map(errorsOf);
  const diagnostics = errors.flatMap((side) => diagnosticsJson(side).map((each) => ({ file: side.file, ...each })));
  if (flags.format === 'text') for (const side of errors) process.stdout.write(findingsText(side.file, side));
  if (!was.valid || !is.valid) fail();

  if (!isPlanned(was) || !isPlanned(is) || !was.complete || !is.complete) {
    const headline = `The ${was.complete ? 'new' : 'old'} file has errors, so the two cannot be compared.`;
    return console.log(
      flags.format === 'json' ? printableJson({ restore: 'unknown', headline, diagnostics }) : headline,
    );
  }
  const { report, overrides } = diffJobs(was, is, ownJavaOf(old, next));
  if (report.restore === 'fails' || (flags.strict && report.restore === 'unknown')) fail();
  if (flags.format === 'text') return console.log(diffText(report, overrides));
  // Places in the plan mean nothing outside this process.
  const operators = report.operators.map(({ node, ...operator }) => operator);
  const tasks = report.tasks.map(({ vertex, ...task }) => task);
  console.log(printableJson({ ...report, operators, tasks, overrides, diagnostics }));
}
