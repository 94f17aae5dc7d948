/** Whether the two jobs are for one version of Flink. A patch release reads the savepoints of any other. */
import { nearestVersion, plainRelease } from '../job/versions.ts';
import type { PlannedText } from '../sources/sluice/textRule.ts';
import type { Pairing } from './counterparts.ts';

/** Such as `1.17`, even though that is analysed as 1.20. Unset for an import that did not see it. */
export function releaseOf({ program: { header, job } }: PlannedText): string | undefined {
  const written = header?.options.flink;
  if (written === undefined) return job.imported ? undefined : job.version;
  // Otherwise the version was given outside the file.
  return nearestVersion(written)?.version === job.version ? /^\d+\.\d+/.exec(plainRelease(written))![0] : job.version;
}

/** A sentence, if they are not known to be. */
export function otherRelease({ old, next, isSameProgram }: Pairing): string | undefined {
  const [was, is] = [releaseOf(old), releaseOf(next)];
  // Two imports without a version already leave everything inside the state unknown.
  if (was === is || (isSameProgram && !is)) return undefined;
  return was && is
    ? `Sluice does not judge whether Flink ${is} can read a savepoint of Flink ${was}.`
    : `The import does not show which version of Flink the ${was ? 'new' : 'old'} job is for.`;
}
