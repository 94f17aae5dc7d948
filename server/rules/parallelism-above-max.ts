import { explainMaxParallelism, explainParallelism } from '../explain/parallelism.ts';
import { rejectionsOf, type Rule } from '../findings/rule.ts';
import { forwardNeighbours, setParallelism } from '../fixes/parallelism.ts';
import { aboutOperator } from '../job/subject.ts';
import { grouped } from '../text/wording.ts';
import { nameOf } from '../explain/names.ts';

export const parallelismAboveMax: Rule = {
  code: 'parallelism-above-max',
  severity: 'error',
  summary: "A task's parallelism exceeds its max parallelism.",
  explanation: `A task has at most as many subtasks as its max parallelism, which is that of its first operator. Lower the
parallelism. Raising the max parallelism works too, but existing savepoints then no longer restore.`,
  example: `source orders (kafka, parallelism: 8, maxParallelism: 4)
  |> sink out (discard, parallelism: 8)`,

  check: (context) =>
    rejectionsOf(context, 'aboveMaxParallelism').map(({ vertex }) => {
      const { head, parallelism, maxParallelism } = vertex;
      return {
        message: `Flink rejects ${nameOf(head.operator)}: its parallelism of ${grouped(parallelism)} (${explainParallelism(context.job, head, vertex)}) is above its max parallelism of ${grouped(maxParallelism)} (${explainMaxParallelism(vertex)}).`,
        subject: aboutOperator(
          head.operator,
          head.operator.parallelism === undefined ? 'maxParallelism' : 'parallelism',
        ),
        fixes: () => (vertex.parallelismSetBy ? [] : setParallelism(forwardNeighbours(head), maxParallelism)),
      };
    }),
};
