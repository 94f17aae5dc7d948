import type { Operator } from '../job/job.ts';
import { code } from '../text/wording.ts';

/** What a message calls an operator. Those that Flink adds by itself are named after the one that the author made. */
export function nameOf({ handle, role }: Pick<Operator, 'handle' | 'role'>): string {
  if (role === 'committer') return `the committer of ${code(handle)}`;
  return role === 'tagger' ? `the map before ${code(handle)}` : code(handle);
}
