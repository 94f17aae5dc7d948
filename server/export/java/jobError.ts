import type { TextReport } from '../../sources/sluice/compile/textReport.ts';
import { count } from '../../text/wording.ts';
import type { Project } from './project.ts';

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

export function refuseStubs({ missing }: Project): void {
  if (missing.length)
    throw new JobError(
      `The job cannot run while it lacks ${count(missing.length, 'body or setting', 'bodies or settings')}.`,
      'missing-body',
      missing,
    );
}
