import { stepOf } from '../compile/program.ts';
import { explainBreak } from '../explain.ts';
import { grouped, nameOf } from '../wording.ts';
import { narrowEnd, widenEnd } from './parallelismFixes.ts';
import { rejectionsOf, spanOf, type Rule } from './rule.ts';

export const forwardParallelismMismatch: Rule = {
  code: 'forward-parallelism-mismatch',
  severity: 'error',
  summary: '`forward` joins operators of different parallelism.',
  explanation: `\`forward\` sends each record to the subtask of the same index, so Flink rejects it unless both ends have
one parallelism. Match the ends, or redistribute with \`rebalance\` or \`rescale\`.`,
  example: `source orders (kafka, parallelism: 2)
  |> forward
  |> sink out (discard, parallelism: 4)`,

  check: (context) =>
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
