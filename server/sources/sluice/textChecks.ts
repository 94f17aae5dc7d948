/** Findings about a file's text that need its plan. Each has its entry for the manual in server/rules/. */
import { bodyChanges } from './checks/bodyChanges.ts';
import { ignoredInText } from './checks/ignoredInText.ts';
import { unusedStreams } from './checks/unusedStreams.ts';
import type { TextReport } from './compile/textReport.ts';
import type { PlannedText } from './compile/plannedText.ts';

export interface TextCheck {
  code: string;
  check: (context: PlannedText) => Iterable<TextReport>;
}

export const TEXT_CHECKS: TextCheck[] = [
  { code: 'unused-stream', check: unusedStreams },
  { code: 'body-changes-job', check: bodyChanges },
  { code: 'ignored-setting', check: ignoredInText },
];
