import { code, nameOf } from '../text/wording.ts';
import { spanOf, type TextRule } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

export const duplicateUid: TextRule = {
  code: 'duplicate-uid',
  severity: 'error',
  summary: 'Two operators have one uid.',
  explanation: `A uid names an operator's state in savepoints, so Flink rejects a job in which two share one. Change the
uid of the newer operator: the other may already have state under it.`,
  example: `source orders (kafka, uid: "orders")
  |> map parse (uid: "orders")
  |> sink out (discard)`,

  checkText: (context) =>
    rejectionsOf(context, 'duplicateUid')
      // Two committers clash only because their writers do.
      .filter(({ node, first }) => node.operator.role !== 'committer' || first.operator.role !== 'committer')
      .map(({ node, first }) => ({
        message: `Flink rejects the uid ${code(node.operator.uid!)}: ${nameOf(first.operator)} already has it. Give the newer operator another.`,
        span: spanOf(context.program, node, 'uid'),
        related: [{ span: spanOf(context.program, first, 'uid'), message: 'first used here' }],
      })),
};
