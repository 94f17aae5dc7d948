import { rejectionsOf, type Rule } from '../findings/rule.ts';
import { setValues } from '../fixes/operators.ts';
import { aboutOperator } from '../job/subject.ts';
import { code } from '../text/wording.ts';
import { nameOf } from '../explain/names.ts';

export const coLocationConflict: Rule = {
  code: 'co-location-conflict',
  severity: 'error',
  summary: 'Co-located tasks cannot share their slots.',
  explanation: `Co-located subtasks share a slot at the same time, so Flink rejects them in different slot sharing groups or
different pipelined regions. In batch, blocking exchanges split the \`default\` group too.`,
  example: `source orders (kafka, coLocationGroup: "near")
  |> sink out (discard, slotSharingGroup: "io", coLocationGroup: "near")`,

  check: (context) =>
    rejectionsOf(context, 'coLocation').map(({ across, vertex: { head }, partner: { head: other } }) => {
      const groups =
        head.slotSharingGroup === other.slotSharingGroup
          ? 'in batch, tasks share the `default` group only along pipelined exchanges'
          : `their slot sharing groups are ${code(head.slotSharingGroup)} and ${code(other.slotSharingGroup)}`;
      const why = across === 'groups' ? groups : 'subtasks of equal index are in different pipelined regions';
      return {
        message: `Flink cannot co-locate ${nameOf(head.operator)} with ${nameOf(other.operator)}: ${why}.`,
        subject: aboutOperator(head.operator, 'coLocationGroup'),
        related: [
          { subject: aboutOperator(other.operator, 'coLocationGroup'), message: 'in the same co-location group' },
        ],
        fixes: () => [
          { title: 'Remove coLocationGroup', changes: [setValues(head.operator, { coLocationGroup: null })] },
        ],
      };
    }),
};
