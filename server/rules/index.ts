import { bodyChangesJob } from './body-changes-job.ts';
import { chainBrokenByParallelism } from './chain-broken-by-parallelism.ts';
import { chainBroken } from './chain-broken.ts';
import { clusterRules } from './clusterRules.ts';
import { coLocationConflict } from './co-location-conflict.ts';
import { compilerRules } from './compilerRules.ts';
import { customPartitionerUnaligned } from './custom-partitioner-unaligned.ts';
import { duplicateUid } from './duplicate-uid.ts';
import { emptySideOutput } from './empty-side-output.ts';
import { fewKeys } from './few-keys.ts';
import { forwardParallelismMismatch } from './forward-parallelism-mismatch.ts';
import { hybridSlotSharingGroup } from './hybrid-slot-sharing-group.ts';
import { idleSourceSubtasks } from './idle-source-subtasks.ts';
import { ignoredSetting } from './ignored-setting.ts';
import { invalidCheckpointing } from './invalid-checkpointing.ts';
import { keyGroupSkew } from './key-group-skew.ts';
import { modelDiffers } from './model-differs.ts';
import { neverCommits } from './never-commits.ts';
import { noOperators } from './no-operators.ts';
import { noWatermarks } from './no-watermarks.ts';
import { overriddenExchange } from './overridden-exchange.ts';
import { parallelismAboveMax } from './parallelism-above-max.ts';
import { restoreRules } from './restoreRules.ts';
import type { TextRule } from '../sources/sluice/textRule.ts';
import { singleFailoverRegion } from './single-failover-region.ts';
import { uidRequired } from './uid-required.ts';
import { unboundedSourceInBatch } from './unbounded-source-in-batch.ts';
import { unusedStream } from './unused-stream.ts';

/** By the manual's sections. */
export const RULE_GROUPS: Record<string, TextRule[]> = {
  'Chains and exchanges': [chainBrokenByParallelism, chainBroken, singleFailoverRegion],
  'Uneven load': [keyGroupSkew, fewKeys, idleSourceSubtasks],
  'Results that never come': [noWatermarks, neverCommits],
  'What Flink ignores': [unusedStream, overriddenExchange, emptySideOutput, ignoredSetting],
  'The cluster': clusterRules,
  Savepoints: restoreRules,
  'What Flink rejects': [
    forwardParallelismMismatch,
    parallelismAboveMax,
    duplicateUid,
    uidRequired,
    unboundedSourceInBatch,
    coLocationConflict,
    customPartitionerUnaligned,
    invalidCheckpointing,
    hybridSlotSharingGroup,
    noOperators,
  ],
  'Real jobs': [modelDiffers],
  'The language': [...compilerRules, bodyChangesJob],
};

export const RULES: TextRule[] = Object.values(RULE_GROUPS).flat();

const BY_CODE = new Map(RULES.map((rule) => [rule.code, rule]));

export function ruleOf(code: string): TextRule | undefined {
  return BY_CODE.get(code);
}
