import { code } from '../text/wording.ts';
import { spanOf, type TextRule } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

export const hybridSlotSharingGroup: TextRule = {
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

  checkText: (context) =>
    rejectionsOf(context, 'hybridSlotSharingGroup').map(({ vertex: { head } }) => ({
      message: `Flink rejects the slot sharing group ${code(head.slotSharingGroup)}: hybrid shuffle allows only \`default\`.`,
      span: spanOf(context.program, head, 'slotSharingGroup'),
    })),
};
