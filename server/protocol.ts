/** Every message between an editor and the server that is not standard LSP. Both ends take their types from here. */
import { NotificationType, RequestType, type TextEdit } from 'vscode-languageserver-protocol';
import type { RestoreReport } from './flink/restoreReport.ts';
import type { Snapshot, WhatIf } from './panel/protocol.ts';
import type { ParallelismOverrides } from './restore/overrides.ts';

export type * from './panel/protocol.ts';

/** The `initializationOptions` by which the VS Code extension says that it has Sluice's own commands. */
export interface ClientOptions {
  commands?: boolean;
}

/** Opens the manual at the finding whose code it is given. */
export const EXPLAIN_COMMAND = 'sluice.explainFinding';

export interface AnalyzedParams {
  uri: string;
  version: number;
  /** Unset when there is nothing to count. */
  totals?: string;
  errors: number;
}

/** Sent to the VS Code extension with every set of diagnostics, for the status bar and the panel. */
export const ANALYZED = new NotificationType<AnalyzedParams>('sluice/analyzed');

/** Gives null for a job that is not open. */
export const SNAPSHOT = new RequestType<{ uri: string }, Snapshot | null, void>('sluice/panel/snapshot');

/** Gives the job in a plan file's text. A snapshot without a job has the reason as its finding. */
export const PLAN_SNAPSHOT = new RequestType<{ text: string }, Snapshot, void>('sluice/panel/planSnapshot');

/** Gives the edits that write a what-if into the file. */
export const WHAT_IF_EDITS = new RequestType<{ uri: string; whatIf: WhatIf }, TextEdit[], void>(
  'sluice/panel/whatIfEdits',
);

/** The same file at a git revision, or the text of a `.sluice` file or plan. */
export type Baseline = { revision: string } | { label: string; text: string };

export interface SetBaselineParams {
  uri: string;
  /** Unset: none. */
  baseline?: Baseline;
}

export interface BaselineStatus extends Partial<Pick<RestoreReport, 'restore' | 'headline'>> {
  /** Unset: there is no baseline. */
  label?: string;
  /** Why the one that was asked for cannot be used. */
  problem?: string;
}

export const SET_BASELINE = new RequestType<SetBaselineParams, BaselineStatus, void>('sluice/setBaseline');

export const BASELINE_STATUS = new RequestType<{ uri: string }, BaselineStatus, void>('sluice/baselineStatus');

export const PARALLELISM_OVERRIDES = new RequestType<{ uri: string }, ParallelismOverrides, void>(
  'sluice/parallelismOverrides',
);
