/** Findings as the command line's reports give them: with lines where the job has text, and with names where it has none. */
import { LineIndex } from '../../grammar/lines.ts';
import { subjectNamer, type NamedSubject } from '../explain/subjects.ts';
import type { Finding, Severity } from '../findings/finding.ts';
import type { Plan } from '../flink/plan.ts';

/** The part of an analysis that a report of its findings needs. */
export interface Reportable {
  findings: Finding[];
  text?: string;
  /** Needed only without `text`. */
  plan?: Plan;
}

/** From 1, in UTF-16 units. The end is exclusive. */
export interface Lines {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export type Whereabouts = Lines | NamedSubject;

export type Note = { message: string } & Whereabouts;

export type Diagnostic = { code: string; severity: Severity } & Note;

type Located = Pick<Finding, 'subject' | 'place'>;

export function whereaboutsIn({ text, plan }: Reportable): (located: Located) => Whereabouts {
  const lines = text === undefined ? undefined : new LineIndex(text);
  const name = subjectNamer(lines ? undefined : plan);
  return ({ place, subject }) => (lines && place ? lines.locate(place) : name(subject));
}

export function diagnosticsWithNotes(analysis: Reportable): (Diagnostic & { related: Note[] })[] {
  const locate = whereaboutsIn(analysis);
  return analysis.findings.map((finding) => ({
    code: finding.code,
    severity: finding.severity,
    message: finding.message,
    ...locate(finding),
    related: (finding.related ?? []).map((note) => ({ message: note.message, ...locate(note) })),
  }));
}

export function diagnosticsJson(analysis: Reportable): Diagnostic[] {
  return diagnosticsWithNotes(analysis).map(({ related, ...diagnostic }) => diagnostic);
}
