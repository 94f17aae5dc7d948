import type { Operator } from '../../../job/job.ts';
import type { StepCall } from './program.ts';

export function sideOutputsOf(step: StepCall): Operator['sideOutputs'] {
  const { kind } = step;
  const body = step.node.java?.code;
  // A literal call chain may be any call, and a window without a body any window function.
  if (kind === 'process' || kind === 'operator' || body?.trimStart().startsWith('.')) return undefined;
  if (!kind.startsWith('window') || step.streams.length > 1) return 'none';
  return body === undefined ? undefined : 'late';
}
