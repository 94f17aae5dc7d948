/** Whether an operator can use its old state, told from what two real jobs show of it (`observedState`). */

export type StateFormChange =
  | { type: 'same' }
  /** `why` is a sentence about the operator without its full stop, such as "Its key changed from `Long` to `String`". */
  | { type: 'refused' | 'lost' | 'unknown'; why: string };

/** Both lists must come from one version of Flink. */
export function compareStateForms(old: readonly string[], next: readonly string[]): StateFormChange {
  if (old.join('\n') === next.join('\n')) return { type: 'same' };
  return { type: 'unknown', why: 'The form of its state changed' };
}
