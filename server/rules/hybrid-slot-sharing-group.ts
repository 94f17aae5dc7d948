import { rejectionsOf, type Rule } from '../findings/rule.ts';
import { aboutOperator } from '../job/subject.ts';
import { code } from '../text/wording.ts';

export const hybridSlotSharingGroup: Rule = {
  code: 'hybrid-slot-sharing-group',
  severity: 'error',
  summary: 'A job with hybrid shuffle names a slot sharing group.',
  explanation:
    'Flink rejects every group but `default` in a job that has a hybrid exchange. Remove the groups, or use blocking exchanges.',
  example: `config {
  execution.runtime-mode: BATCH
  execution.batch-shuffle-mode: ALL_EXCHANGES_HYBRID_FULL
}

source orders (file)
  |> sink out (discard, slotSharingGroup: "io")`,

  check: (context) =>
    rejectionsOf(context, 'hybridSlotSharingGroup').map(({ vertex: { head } }) => ({
      message: `Flink rejects the slot sharing group ${code(head.slotSharingGroup)}: hybrid shuffle allows only \`default\`.`,
      subject: aboutOperator(head.operator, 'slotSharingGroup'),
    })),
};
