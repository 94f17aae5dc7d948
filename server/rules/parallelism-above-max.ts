import { optionNode, stepOf } from '../sources/sluice/compile/program.ts';
import { explainMaxParallelism, explainParallelism } from '../explain/parallelism.ts';
import { grouped, nameOf } from '../text/wording.ts';
import { forwardNeighbours, setParallelism } from '../fixes/parallelismInText.ts';
import { spanOf, type TextRule } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

export const parallelismAboveMax: TextRule = {
  code: 'parallelism-above-max',
  severity: 'error',
  summary: "A task's parallelism exceeds its max parallelism.",
  explanation: `A task has at most as many subtasks as its max parallelism, which is that of its first operator. Lower the
parallelism. Raising the max parallelism works too, but existing savepoints then no longer restore.`,
  example: `source orders (kafka, parallelism: 8, maxParallelism: 4)
  |> sink out (discard, parallelism: 8)`,

  checkText: (context) =>
    rejectionsOf(context, 'aboveMaxParallelism').map(({ vertex }) => {
      const { head, parallelism, maxParallelism } = vertex;
      const hasOwn = optionNode(stepOf(context.program, head.transformation).node, 'parallelism');
      return {
        message: `Flink rejects ${nameOf(head.operator)}: its parallelism of ${grouped(parallelism)} (${explainParallelism(head, vertex)}) is above its max parallelism of ${grouped(maxParallelism)} (${explainMaxParallelism(vertex)}).`,
        span: spanOf(context.program, head, hasOwn ? 'parallelism' : 'maxParallelism'),
        fixes: () => (vertex.parallelismSetBy ? [] : setParallelism(context, forwardNeighbours(head), maxParallelism)),
      };
    }),
};
