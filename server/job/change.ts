/** What a quick fix or a what-if does to a job. `applyChanges` tries it, and the job's source writes it. */
import type { CallKey, Operator, OperatorValues, Partitioner } from './job.ts';

/** `null` takes a value away. It stands for `undefined`, which would be lost on the way to another process. */
export type NewValues = { [Key in keyof OperatorValues]?: NonNullable<OperatorValues[Key]> | null };

export type Change =
  /** It reaches every operator of the call. Only `uidHash` is for one of them, which `role` then names. */
  | { type: 'operator'; call: CallKey; role?: Operator['role']; set: NewValues }
  /** Directly before the call's operator, on its input of that number. */
  | { type: 'addExchange'; call: CallKey; input: number; partitioner: Partitioner }
  | { type: 'replaceExchange'; call: CallKey; partitioner: Partitioner }
  | { type: 'removeExchange'; call: CallKey }
  /** One of the job's own settings, spelt as in Flink's configuration. It replaces the key's older spellings. */
  | { type: 'setting'; key: string; value: string | null }
  | { type: 'taskManagers'; count: number | null };
