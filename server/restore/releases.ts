/** Whether the two jobs are for one version of Flink. A patch release reads the savepoints of any other. */
import type { Pairing } from './counterparts.ts';

/** A sentence, if they are not known to be. */
export function otherRelease({ old, next, isSameProgram }: Pairing): string | undefined {
  const [was, is] = [old.job.release, next.job.release];
  // Two imports without a version already leave everything inside the state unknown.
  if (was === is || (isSameProgram && !is)) return undefined;
  return was && is
    ? `Sluice does not judge whether Flink ${is} can read a savepoint of Flink ${was}.`
    : `The import does not show which version of Flink the ${was ? 'new' : 'old'} job is for.`;
}
