import type { Fix, Span } from '../../grammar/syntax.ts';
import type { TextAnalysis, TextFinding } from '../sources/sluice/analyzeText.ts';
import { canSilence, silencingFixes } from '../sources/sluice/suppressions.ts';

/** A selection of the whole file should not work out every fix in it. */
const MOST_FINDINGS = 20;

export interface CodeAction extends Fix {
  finding: TextFinding;
  preferred: boolean;
}

/** The fixes of the findings that touch `span`, then the ways to silence them. */
export function codeActions({ text, syntax, findings }: TextAnalysis, span: Span): CodeAction[] {
  const here = findings
    .filter((finding) => finding.place.start <= span.end && span.start <= finding.place.end)
    .slice(0, MOST_FINDINGS);
  const fixes = here.flatMap((finding) => (finding.fixes?.() ?? []).map((fix) => ({ ...fix, finding })));
  const silencing = here
    .filter(canSilence)
    .flatMap((finding) => silencingFixes(text, syntax, finding).map((fix) => ({ ...fix, finding, preferred: false })));
  const seen = new Set<string>();
  return [...fixes, ...silencing].filter(({ edits }) => seen.size < seen.add(JSON.stringify(edits)).size);
}
