import type { Change, NewValues } from '../job/change.ts';
import type { Operator } from '../job/job.ts';

/** Sets values on the call that made `operator`. */
export function setValues({ call, role }: Operator, set: NewValues): Change {
  return { type: 'operator', call, role, set };
}
