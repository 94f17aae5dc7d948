import { stepOf } from '../sources/sluice/compile/program.ts';
import { removeOption } from '../sources/sluice/edits.ts';
import { code, nameOf } from '../text/wording.ts';
import { spanOf, type TextRule } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

export const coLocationConflict: TextRule = {
  code: 'co-location-conflict',
  severity: 'error',
  summary: 'Co-located tasks cannot share their slots.',
  explanation: `Co-located subtasks share a slot at the same time, so Flink rejects them in different slot sharing groups or
different pipelined regions. In batch, blocking exchanges split the \`default\` group too.`,
  example: `source orders (kafka, coLocationGroup: "near")
  |> sink out (discard, slotSharingGroup: "io", coLocationGroup: "near")`,

  checkText: (context) =>
    rejectionsOf(context, 'coLocation').map(({ across, vertex: { head }, partner: { head: other } }) => {
      const { text, program } = context;
      const groups =
        head.slotSharingGroup === other.slotSharingGroup
          ? 'in batch, tasks share the `default` group only along pipelined exchanges'
          : `their slot sharing groups are ${code(head.slotSharingGroup)} and ${code(other.slotSharingGroup)}`;
      const why = across === 'groups' ? groups : 'subtasks of equal index are in different pipelined regions';
      const step = stepOf(program, head.transformation).node;
      return {
        message: `Flink cannot co-locate ${nameOf(head.operator)} with ${nameOf(other.operator)}: ${why}.`,
        span: spanOf(program, head, 'coLocationGroup'),
        related: [{ span: spanOf(program, other, 'coLocationGroup'), message: 'in the same co-location group' }],
        fixes: () => [{ title: 'Remove coLocationGroup', edits: removeOption(text, step, 'coLocationGroup') }],
      };
    }),
};
