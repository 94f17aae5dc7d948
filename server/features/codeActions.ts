import type { Fix, Span } from '../../grammar/syntax.ts';
import type { TextAnalysis, TextFinding } from '../sources/sluice/analyzeText.ts';
import { canSilence, silencingFixes } from '../sources/sluice/suppressions.ts';

/** A selection of the whole file should not list an action for every finding in it. */
const MOST_FINDINGS = 20;

/** Trying a fix costs an analysis, so a selection gets fixes for at most this many findings times the job's operators. */
const MOST_TRIED = 1000;

export interface CodeAction extends Fix {
  finding: TextFinding;
  preferred: boolean;
}

/** The fixes of the findings that touch `span`, then the ways to silence them. Those at its start always get theirs. */
export function codeActions({ text, syntax, plan, findings }: TextAnalysis, span: Span): CodeAction[] {
  const here = findings
    .filter((finding) => finding.place.start <= span.end && span.start <= finding.place.end)
    .slice(0, MOST_FINDINGS);
  const affordable = Math.max(1, Math.floor(MOST_TRIED / (plan?.summary.operators ?? 1)));
  const tried = here.filter(({ place }, index) => index < affordable || place.start <= span.start);
  const fixes = tried.flatMap((finding) => (finding.fixes?.() ?? []).map((fix) => ({ ...fix, finding })));
  const silencing = here
    .filter(canSilence)
    .flatMap((finding) => silencingFixes(text, syntax, finding).map((fix) => ({ ...fix, finding, preferred: false })));
  const seen = new Set<string>();
  return [...fixes, ...silencing].filter(({ edits }) => seen.size < seen.add(JSON.stringify(edits)).size);
}
