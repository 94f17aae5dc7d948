/** The analysis of a .sluice file, with what the editor's features need of its text. */
import type { Edit, SourceFile } from '../../../grammar/syntax.ts';
import { analyze, type Analysis, type AnalysisOptions } from '../../analysis/analyze.ts';
import type { Finding, OfferedFix, Place } from '../../findings/finding.ts';
import type { Surroundings } from '../../job/settings.ts';
import type { Program } from './compile/program.ts';
import { keepingConstants } from './constantFixes.ts';
import { applyEdits, keepsComments } from './edits.ts';
import { SluiceSource } from './source.ts';

export interface TextOptions extends AnalysisOptions, Surroundings {
  uri?: string;
}

/** Everything in a file has a place. */
export interface TextFinding extends Finding {
  place: Place;
  related?: { message: string; place: Place }[];
}

export interface TextAnalysis extends Analysis {
  source: SluiceSource;
  text: string;
  syntax: SourceFile;
  program: Program;
  findings: TextFinding[];
}

/** Whether the edits leave fewer findings like `finding`, and no more errors. */
function mends({ text, findings }: TextAnalysis, options: TextOptions, finding: Finding, edits: Edit[]): boolean {
  const after = analyzeText(applyEdits(text, edits), options).findings;
  const growth = (counts: (other: Finding) => boolean) => after.filter(counts).length - findings.filter(counts).length;
  return (
    growth(({ code, severity }) => code === finding.code && severity === finding.severity) < 0 &&
    growth(({ severity }) => severity === 'error') <= 0
  );
}

function offeredFixes(analysis: TextAnalysis, options: TextOptions, finding: Finding): OfferedFix[] {
  const { syntax, program, source } = analysis;
  return (finding.fixes?.() ?? [])
    .filter((fix) => keepsComments(syntax, fix.edits))
    .flatMap((fix) => keepingConstants(syntax, program, fix, (edits) => mends(analysis, options, finding, edits)))
    .map(({ title, edits }) => ({ title, edits: source.placed(edits) }));
}

export function analyzeText(text: string, options: TextOptions = {}): TextAnalysis {
  const source = new SluiceSource(text, options.uri, options);
  const general = analyze(source, options);
  const findings = (general.findings as TextFinding[]).map((finding) => ({
    ...finding,
    fixes: () => offeredFixes(analysis, options, finding),
  }));
  const analysis = { ...general, source, text, syntax: source.syntax, program: source.program, findings };
  return analysis;
}
