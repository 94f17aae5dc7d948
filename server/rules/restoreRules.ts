import { chainedOnlyAt1 } from './chained-only-at-1.ts';
import { maxParallelismPinned } from './max-parallelism-pinned.ts';
import { missingUid } from './missing-uid.ts';
import { restoreFails } from './restore-fails.ts';
import { restoreUnknown } from './restore-unknown.ts';
import type { TextRule } from '../sources/sluice/textRule.ts';
import { stateLost } from './state-lost.ts';

export const restoreRules: TextRule[] = [
  missingUid,
  maxParallelismPinned,
  chainedOnlyAt1,
  restoreFails,
  stateLost,
  restoreUnknown,
];
