/** What running Java needs from whoever asks for it: the command line, VS Code or a test. */
import type { TextReport } from '../../server/sources/sluice/compile/textReport.ts';

export interface JvmHost {
  /** Default: `JAVA_HOME`, else the JDK on `PATH`. */
  javaHome?: string;
  /** Default: `mvn` on `PATH`. */
  mavenPath?: string;
  /** Sluice's own Java sources. Default: beside the running bundle. */
  javaFolder?: string;
  signal?: AbortSignal;
  /** What is being done, and how far that has got. */
  progress?: (step: string, detail?: string) => void;
}

/** A tool is missing or failed, or the cluster is no fit. The message is for the user. */
export class JvmError extends Error {}

/** Faults in the job, at their places in the `.sluice` file. */
export class JobError extends Error {
  constructor(
    message: string,
    readonly code: 'missing-body' | 'java-error' | 'not-exportable',
    readonly reports: TextReport[],
    /** Faults in the user's Java files. Lines and columns count from 1. */
    readonly elsewhere: { path: string; line: number; column: number; message: string }[] = [],
  ) {
    super(message);
  }
}
