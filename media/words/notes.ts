/** What a reader has to know before trusting a picture. Every view and every export says it. */
import { ADAPTIVE_NOTE } from '../../server/explain/parallelism.ts';
import type { ImportFormat } from '../../server/job/job.ts';
import type { Model } from '../model/model.ts';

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
