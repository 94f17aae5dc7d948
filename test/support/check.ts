/** Tests that read as examples: `«` and `»` mark a range, `¦` the cursor. */
import assert from 'node:assert/strict';
import { analyzeText, type TextFinding, type TextOptions } from '../../server/sources/sluice/analyzeText.ts';
import { applyEdits } from '../../server/sources/sluice/edits/edits.ts';
import type { Plan } from '../../server/flink/plan.ts';

export function unmark(marked: string) {
  const at = (mark: string) => marked.slice(0, marked.indexOf(mark)).replace(/[«»¦]/g, '').length;
  return { text: marked.replace(/[«»¦]/g, ''), span: { start: at('«'), end: at('»') }, cursor: at('¦') };
}

/** The plan of a job that Flink accepts. */
export function planOf(text: string, options?: TextOptions): Plan {
  const { plan, valid, findings } = analyzeText(text, options);
  assert.ok(plan && valid, findings.map((finding) => finding.message).join('\n'));
  return plan;
}

export function findingsOf(text: string, code?: string, options?: TextOptions): TextFinding[] {
  return analyzeText(text, options).findings.filter((finding) => finding.code === (code ?? finding.code));
}

/** Exactly one finding has `code`, and it covers the marked range. */
export function checkFinding(code: string, marked: string, message?: RegExp, options?: TextOptions): TextFinding {
  const { text, span } = unmark(marked);
  const found = findingsOf(text, code, options);
  assert.equal(found.length, 1, JSON.stringify(findingsOf(text, undefined, options).map((finding) => finding.message)));
  const [finding] = found as [TextFinding];
  assert.deepEqual(
    [text.slice(finding.place.start, finding.place.end), finding.place.start],
    [text.slice(span.start, span.end), span.start],
  );
  if (message) assert.match(finding.message, message);
  return finding;
}

export function checkNoFinding(code: string, text: string, options?: TextOptions): void {
  assert.ok(analyzeText(text, options).complete, 'the example must compile');
  assert.deepEqual(
    findingsOf(text, code, options).map((finding) => finding.message),
    [],
  );
}

export function checkFix(code: string, title: RegExp, before: string, after: string, options?: TextOptions): void {
  const fixes = findingsOf(before, code, options).flatMap((finding) => finding.fixes?.() ?? []);
  const fix = fixes.find((candidate) => title.test(candidate.title));
  assert.ok(fix, `no such fix among: ${fixes.map((candidate) => candidate.title).join('; ')}`);
  assert.equal(applyEdits(before, fix.edits), after);
}
