import { stepOf } from '../sources/sluice/compile/program.ts';
import { explainBreak } from '../explain/chains.ts';
import { grouped, nameOf } from '../text/wording.ts';
import { narrowEnd, widenEnd } from '../fixes/parallelismInText.ts';
import { spanOf, type TextRule } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

export const forwardParallelismMismatch: TextRule = {
  code: 'forward-parallelism-mismatch',
  severity: 'error',
  summary: '`forward` joins operators of different parallelism.',
  explanation: `\`forward\` sends each record to the subtask of the same index, so Flink rejects it unless both ends have
one parallelism. Match the ends, or redistribute with \`rebalance\` or \`rescale\`.`,
  example: `source orders (kafka, parallelism: 2)
  |> forward
  |> sink out (discard, parallelism: 4)`,

  checkText: (context) =>
    rejectionsOf(context, 'forwardMismatch').map(({ edge }) => {
      const ends = [edge.source, edge.target];
      const { start, end } = stepOf(context.program, edge.partition!).node.kind;
      return {
        message: `Flink rejects \`forward\` from ${nameOf(edge.source.operator)} to ${nameOf(edge.target.operator)}: ${explainBreak('parallelism', edge)}. Give both one parallelism, or write \`rebalance\` or \`rescale\`.`,
        span: { start, end },
        related: ends.map((node) => ({
          span: spanOf(context.program, node),
          message: `${nameOf(node.operator)} has parallelism ${grouped(node.parallelism)}`,
        })),
        fixes: () => [
          ...widenEnd(context, edge),
          ...['rebalance', 'rescale'].map((text) => ({
            title: `Write ${text} instead`,
            edits: [{ start, end, text }],
          })),
          ...narrowEnd(context, edge),
        ],
      };
    }),
};
