import type { Operator } from '../../../job/job.ts';

/**
 * An operator of which nothing is known yet. It names every field, so that all operators have one shape in V8. With
 * fields that are added later there are many shapes, and reading any field is slower in every stage and rule.
 */
export function blankOperator(
  role: Operator['role'],
  kind: string,
  name: string,
  handle: string,
  inputs: number[],
): Operator {
  return {
    type: 'operator' as const,
    call: '',
    role,
    kind,
    name,
    handle,
    inputs,
    keyed: false,
    stateful: false,
    parallelism: undefined,
    maxParallelism: undefined,
    uid: undefined,
    uidHash: undefined,
    slotSharingGroup: undefined,
    coLocationGroup: undefined,
    chaining: undefined,
    bounded: undefined,
    followsInput: undefined,
    nonParallel: undefined,
    id: undefined,
    observedMaxParallelism: undefined,
    legacySource: undefined,
    changelog: undefined,
    yields: undefined,
    sideOutputs: undefined,
    statefulWithoutKey: undefined,
    duration: undefined,
    implementation: undefined,
    partitions: undefined,
    topics: undefined,
    ends: undefined,
    discoversPartitions: undefined,
    consumerGroup: undefined,
    watermarks: undefined,
    waitsForWatermarks: undefined,
    needsTimestamps: undefined,
    delivery: undefined,
    transactionTimeout: undefined,
    mayMakeWatermarks: undefined,
    mayChangeTimestamps: undefined,
    mayReroute: undefined,
    connector: undefined,
  } satisfies Record<keyof Operator, unknown>;
}
