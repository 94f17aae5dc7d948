import type { CallKey } from '../job/job.ts';
import type { WrittenCall } from './protocol.ts';

/** The innermost call that the offset is in or at the end of. */
export function callAt(calls: WrittenCall[], offset: number): CallKey | undefined {
  let found: WrittenCall | undefined;
  for (const call of calls)
    if (call.start <= offset && offset <= call.end && call.start >= (found?.start ?? 0)) found = call;
  return found?.call;
}
