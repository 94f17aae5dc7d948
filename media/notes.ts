/** What a reader has to know before trusting a picture. Every view and every export says it. */
import { ADAPTIVE_NOTE } from '../server/explain/parallelism.ts';
import type { ImportFormat } from '../server/job/job.ts';
import type { Rejection } from '../server/flink/rejections.ts';
import { grouped, nameOf } from '../server/text/wording.ts';
import type { Model } from './model.ts';

const UNKNOWN_IN: Record<ImportFormat, string | undefined> = {
  executionPlan:
    "An execution plan has no chaining hints, slot sharing groups, uids or configuration, so tasks, slots and regions assume Flink's defaults for them.",
  restPlan:
    'A REST plan has no slot sharing groups, co-location or max parallelism, so tasks without a stated group are assumed to share their slots.',
  restJob: 'A job from the REST API has no co-location, uids or ids of chained operators: they are unknown.',
  jar: undefined,
};

export function notesOn({ plan, snapshot, isBound }: Model): string[] {
  const { imported } = plan.job;
  return [
    ...(isBound ? [ADAPTIVE_NOTE] : []),
    ...(imported && UNKNOWN_IN[imported] ? [UNKNOWN_IN[imported]] : []),
    ...(snapshot.notes ?? []),
  ];
}

/** For settings that are only tried: a file gets findings instead. */
export function explainRejection(rejection: Rejection): string {
  switch (rejection.type) {
    case 'noOperators':
      return 'the job has no operators';
    case 'forwardMismatch':
      return `\`forward\` joins ${nameOf(rejection.edge.source.operator)} and ${nameOf(rejection.edge.target.operator)}, whose parallelism differs`;
    case 'duplicateUid':
      return `${nameOf(rejection.node.operator)} has the uid of ${nameOf(rejection.first.operator)}`;
    case 'uidRequired':
      return `${nameOf(rejection.node.operator)} has no uid`;
    case 'unboundedInBatch':
      return `${nameOf(rejection.node.operator)} is unbounded, so it cannot run in batch`;
    case 'aboveMaxParallelism':
      return `${nameOf(rejection.vertex.head.operator)} is above its max parallelism of ${grouped(rejection.vertex.maxParallelism)}`;
    case 'coLocation':
      return `${nameOf(rejection.vertex.head.operator)} and ${nameOf(rejection.partner.head.operator)} are co-located, but in different ${rejection.across}`;
    case 'customPartitionerUnaligned':
      return 'unaligned checkpoints cannot be used with `partitionCustom`';
    case 'checkpointing':
      return `it does not take this value of \`${rejection.key}\``;
    case 'hybridSlotSharingGroup':
      return 'hybrid exchanges cannot be used with slot sharing groups';
  }
}
