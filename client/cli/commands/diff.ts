import { dirname, resolve } from 'node:path';
import { analyzeText, type TextAnalysis } from '../../../server/sources/sluice/analyzeText.ts';
import { isPlanned } from '../../../server/analysis/analyze.ts';
import { isClusterKey } from '../../../server/job/clusterKeys.ts';
import { compareJobs } from '../../../server/restore/compareJobs.ts';
import type { OwnJava } from '../../../server/restore/javaMeaning.ts';
import { overridesBetween } from '../../../server/restore/overrides.ts';
import { IGNORE_UNCLAIMED } from '../../../server/restore/advice.ts';
import type { ImportedJob } from '../../../server/sources/real/importedJob.ts';
import { knownSettings } from '../../../server/sources/real/settings.ts';
import { writeSluice } from '../../../server/export/sluice/writeSluice.ts';
import { allJava } from '../../../server/export/java/bodies.ts';
import { diagnosticsJson } from '../../../server/export/diagnostics.ts';
import { isUrl } from '../../cluster/address.ts';
import { javaFilesBelow } from '../../jvm/javaFiles.ts';
import { analysisOptions } from '../analysisFlags.ts';
import { diffText } from '../diffText.ts';
import { printableJson } from '../../../server/text/printable.ts';
import { findingsText } from '../findingsText.ts';
import { checkSourceFlags, loadSource, naming, shown } from '../loadSource.ts';
import type { SourceFlags } from '../sourceFlags.ts';
import { fail, UsageError } from '../usage.ts';

export interface DiffFlags extends SourceFlags {
  setOld?: string[];
  strict?: boolean;
  format: 'text' | 'json';
}

interface Side {
  source: string;
  analysis: TextAnalysis;
  /** It is just as Flink gave it. */
  isReal: boolean;
}

/** Flink reads it only when it restores, so it leaves no trace in a job. */
const isAboutRestore = (key: string) => key.endsWith(IGNORE_UNCLAIMED.split('.').at(-1)!);

async function readSide(source: string, flags: DiffFlags, hasCluster: boolean, set: string[] = []): Promise<Side> {
  const options = analysisOptions({ ...flags, set });
  const { cluster, overrides = [] } = options;
  // A real job already shows what the cluster's other settings made of it.
  const forRealJob = { ...options, cluster: cluster?.filter(({ key }) => isClusterKey(key) || isAboutRestore(key)) };
  const sideOf = (job: ImportedJob): Side => ({
    source,
    analysis: analyzeText(writeSluice(job), forRealJob),
    isReal: overrides.every(({ key, value }) => isAboutRestore(key) || isHeeded(job, key, String(value))),
  });
  const { real, text } = await loadSource(source, flags, { ...options, takesOnlyJob: hasCluster });
  return real ? sideOf(real) : { source, analysis: analyzeText(text, options), isReal: false };
}

/** A jar's program has run under the setting, and did not set its own. */
const isHeeded = ({ format, config }: ImportedJob, key: string, value: string) =>
  format === 'jar' && Object.entries(knownSettings({ [key]: value })).every(([name]) => config[name] === value);

const errorsOf = ({ source, analysis }: Side) => ({
  file: shown(source),
  ...analysis,
  findings: analysis.valid ? [] : analysis.findings.filter(({ severity }) => severity === 'error'),
});

/** Two files in one folder share their classes, so only those in different folders can differ in them. */
function ownJavaOf(old: Side, next: Side): OwnJava | undefined {
  const [before, after] = [old, next].map(({ source, analysis }) =>
    source !== '-' && allJava(analysis.program).trim() ? dirname(resolve(source)) : undefined,
  );
  return before && after && before !== after ? { old: javaFilesBelow(before), next: javaFilesBelow(after) } : undefined;
}

export async function runDiff(oldSource: string, newSource: string, flags: DiffFlags): Promise<void> {
  checkSourceFlags([oldSource, newSource], flags);
  if (oldSource === '-' && newSource === '-') throw new UsageError('only one of the two can be standard input');
  const hasCluster = [oldSource, newSource].some(isUrl);
  const old = await naming('read', oldSource, () => readSide(oldSource, flags, hasCluster, flags.setOld));
  const next = await naming('read', newSource, () => readSide(newSource, flags, hasCluster, flags.set));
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
  is.job.isAsReported = next.isReal;
  const options = { ownJava: ownJavaOf(old, next) };
  const report = compareJobs(was, is, options);
  const overrides = was.plan.job.imported && !next.isReal ? overridesBetween(was, is, options) : undefined;
  if (report.restore === 'fails' || (flags.strict && report.restore === 'unknown')) fail();
  if (flags.format === 'text') return console.log(diffText(report, overrides));
  // Places in the plan mean nothing outside this process.
  const operators = report.operators.map(({ node, ...operator }) => operator);
  const tasks = report.tasks.map(({ vertex, ...task }) => task);
  console.log(printableJson({ ...report, operators, tasks, overrides, diagnostics }));
}
