/** What `sluice check` found in a file, for its reports. */
import { LineIndex } from '../../grammar/lines.ts';
import type { Severity } from '../../server/findings/finding.ts';
import type { TextFinding } from '../../server/sources/sluice/analyzeText.ts';

export interface Checked {
  path: string;
  text: string;
  findings: TextFinding[];
}

/** No rule, since it cannot be switched off and has no example, but reports describe it as one. */
export const UNREADABLE = {
  code: 'unreadable-file',
  severity: 'error',
  summary: 'A file cannot be read',
  explanation: 'The file was not checked: it is missing, too large or not text, or may not be read.',
} as const;

/** A report that left the file out would pass it as healthy. */
export function unreadable(path: string, message: string): Checked {
  const { code, severity } = UNREADABLE;
  return { path, text: '', findings: [{ code, severity, message, place: { uri: path, start: 0, end: 0 } }] };
}

export function countOf(files: Checked[], severity: Severity): number {
  return files.reduce(
    (sum, { findings }) => sum + findings.filter((finding) => finding.severity === severity).length,
    0,
  );
}

export function diagnosticsOf(files: Checked[]) {
  return files.flatMap(({ path, text, findings }) => {
    const lines = new LineIndex(text);
    return findings.map(({ code, severity, message, place, related = [] }) => ({
      file: path,
      code,
      severity,
      message,
      ...lines.locate(place),
      related: related.map((other) => ({ message: other.message, ...lines.locate(other.place) })),
    }));
  });
}

export type Diagnostic = ReturnType<typeof diagnosticsOf>[number];
