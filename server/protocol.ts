/** What crosses a process boundary beyond standard LSP. */

/** Sent to the VS Code extension with every set of diagnostics, for the status bar and the panel. */
export const ANALYZED = 'sluice/analyzed';

export interface AnalyzedParams {
  uri: string;
  version: number;
  /** Unset when there is nothing to count. */
  totals?: string;
  errors: number;
}

/** Opens the manual at the finding whose code it is given. */
export const EXPLAIN_COMMAND = 'sluice.explainFinding';

/** The `initializationOptions` by which the VS Code extension says that it has Sluice's own commands. */
export interface ClientOptions {
  commands?: boolean;
}
