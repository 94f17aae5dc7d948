/** What the panel is told about a job. All of it is plain data. */
import type { Severity } from '../findings/finding.ts';
import type { FlinkConfig } from '../job/configOptions.ts';
import type { CallKey, Job } from '../job/job.ts';
import type { RestoreReport } from '../flink/restoreReport.ts';

/** Offsets into the file's text. */
export interface Span {
  start: number;
  end: number;
}

/** How a call is written in the file. */
export interface WrittenCall extends Span {
  call: CallKey;
  /** Its name, else its kind. */
  name: Span;
  /** A key's fields, or a connector's or window's kind. */
  detail?: string;
}

export interface PanelFinding {
  code: string;
  severity: Exclude<Severity, 'hint'>;
  message: string;
  /** The call that it is about, if it is about one. */
  call?: CallKey;
  /** Unset where the source has no text. */
  span?: Span;
}

export interface Snapshot {
  /** Unset past a limit. */
  job?: Job;
  /** Empty where the source has no text. */
  calls: WrittenCall[];
  /** Everything compiled, so nothing is missing from the job. */
  complete: boolean;
  /** The gravest first. */
  findings: PanelFinding[];
  /** Against the baseline. Unset when there is none, or nothing changed. */
  changes?: RestoreReport;
  /** What the baseline is, such as "the last commit". */
  baseline?: string;
  /** Its source has no text to show or to edit. */
  readOnly?: boolean;
  /** What the importer has to say about a plan file. */
  notes?: string[];
}

/** Settings to try without changing the file. */
export interface WhatIf {
  config: FlinkConfig;
  /** By `CallKey`. */
  parallelism: Record<string, number>;
  taskManagers?: number;
}
