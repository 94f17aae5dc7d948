import type { Rule } from '../findings/rule.ts';

export const nonParallelOperator = {
  code: 'non-parallel-operator',
  severity: 'error',
  summary: 'A step that cannot run in parallel is given a parallelism.',
  explanation: 'Flink rejects any parallelism but 1 for a `socket` source, `windowAll` and a `nonParallel` step.',
  example: 'source lines (socket, parallelism: 2) |> sink out (print)',
} as const satisfies Rule;
