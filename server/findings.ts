import type { Fix, Span } from '../grammar/syntax.ts';

export const SEVERITIES = ['error', 'warning', 'info', 'hint'] as const;

/** What a user can set a finding to. */
export const LEVELS = [...SEVERITIES, 'off'] as const;

export type Severity = (typeof SEVERITIES)[number];

export interface Related {
  span: Span;
  message: string;
}

/** What is wrong, what it costs, what to do. Messages are plain text, with names and code in backticks. */
export interface Report {
  message: string;
  span: Span;
  /** Default: the rule's. */
  severity?: Severity;
  related?: Related[];
  /** Called only when someone asks, to keep it off the keystroke path. The first is the preferred one. */
  fixes?: () => Fix[];
}

export interface Finding extends Report {
  code: string;
  severity: Severity;
  /** Part of the job is missing from the analysis because of it. */
  stopsCompiling?: boolean;
}
