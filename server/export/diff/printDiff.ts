/** What `sluice diff` prints for two jobs, and whether it succeeds. */
import { isPlanned } from '../../analysis/analyze.ts';
import { diffJobs, type JobDiff, type OwnJava } from '../../restore/diffJobs.ts';
import type { LoadedAnalysis } from '../../sources/anySource.ts';
import type { Paint } from '../../text/paint.ts';
import { printableJson } from '../../text/printable.ts';
import { diagnosticsJson } from '../diagnostics.ts';
import { findingsText } from '../reports/findingsText.ts';
import { diffText } from './diffText.ts';

export interface DiffSide {
  /** How the output names it. It holds no secret. */
  name: string;
  analysis: LoadedAnalysis;
}

export interface DiffOptions {
  format: 'text' | 'json';
  /** An unknown answer fails too. */
  strict?: boolean;
  paint: Paint;
  /** Reads the Java files beside the two jobs. It is called only if both jobs have Java that could use them. */
  readOwnJava?: () => OwnJava | undefined;
}

/** Only the errors that keep the job from being read, or for which Flink rejects it. */
function withErrorsOnly({ name, analysis }: DiffSide): DiffSide {
  const findings = analysis.valid ? [] : analysis.findings.filter(({ severity }) => severity === 'error');
  return { name, analysis: { ...analysis, findings } };
}

function diffJson({ report, overrides }: JobDiff) {
  // Places in the plan mean nothing outside this process.
  const operators = report.operators.map(({ node, ...operator }) => operator);
  const tasks = report.tasks.map(({ vertex, ...task }) => task);
  return { ...report, operators, tasks, overrides };
}

export function printDiff(old: DiffSide, next: DiffSide, options: DiffOptions): { text: string; passes: boolean } {
  const { format, strict, paint, readOwnJava } = options;
  const [was, is] = [old.analysis, next.analysis];
  const isComparable = isPlanned(was) && isPlanned(is) && was.complete && is.complete;
  const diff = isComparable ? diffJobs(was, is, readOwnJava) : undefined;
  const restore = diff?.report.restore;
  const passes = was.valid && is.valid && (restore === 'ok' || (restore === 'unknown' && !strict));
  const headline = `The ${was.complete ? 'new' : 'old'} file has errors, so the two cannot be compared.`;
  const sides = [old, next].map(withErrorsOnly);
  if (format === 'text') {
    const errors = sides.map(({ name, analysis }) => findingsText(name, analysis, paint)).join('');
    return { text: errors + (diff ? diffText(diff, paint) : headline), passes };
  }
  const diagnostics = sides.flatMap(({ name, analysis }) =>
    diagnosticsJson(analysis).map((each) => ({ file: name, ...each })),
  );
  return {
    text: printableJson({ ...(diff ? diffJson(diff) : { restore: 'unknown', headline }), diagnostics }),
    passes,
  };
}
