import type { Fix, Span } from '../../../../grammar/syntax.ts';
import type { Severity } from '../../../findings/finding.ts';

/** What is wrong with the text itself. A `Report` is about the job. */
export interface TextReport {
  message: string;
  span: Span;
  /** Default: that of the rule with its code. */
  severity?: Severity;
  related?: { span: Span; message: string }[];
  /** The best first. Called only when someone asks. */
  fixes?: () => Fix[];
}
