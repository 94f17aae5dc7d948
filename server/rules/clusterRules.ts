import { adaptiveBatchConflict } from './adaptive-batch-conflict.ts';
import { notEnoughNetworkBuffers } from './not-enough-network-buffers.ts';
import { notEnoughSlots } from './not-enough-slots.ts';
import { overridesNeedJobGraph } from './overrides-need-job-graph.ts';
import { regionDeadlock } from './region-deadlock.ts';
import type { TextRule } from '../sources/sluice/textRule.ts';
import { unevenTaskManagers } from './uneven-task-managers.ts';
import { unusedSlots } from './unused-slots.ts';

export const clusterRules: TextRule[] = [
  notEnoughSlots,
  unusedSlots,
  unevenTaskManagers,
  notEnoughNetworkBuffers,
  regionDeadlock,
  adaptiveBatchConflict,
  overridesNeedJobGraph,
];
