import { placeOf } from '../sources/sluice/compile/program.ts';
import type { TextRule } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

export const noOperators: TextRule = {
  code: 'no-operators',
  severity: 'error',
  summary: 'The job has nothing to run.',
  explanation:
    'Flink drops sources that nothing reads, and rejects a job that is then empty. Pipe a source into an operator or a sink.',
  example: 'source orders (kafka)',

  *checkText(context) {
    const last = context.program.calls.at(-1);
    if (!context.complete || !rejectionsOf(context, 'noOperators').length) return;
    yield {
      message: `Flink rejects a job without an operator or a sink. ${last ? 'Pipe this into one, such as `|> sink (print)`.' : 'Start with `source numbers (sequence) |> sink (print)`.'}`,
      span: last ? placeOf(last) : { start: 0, end: 0 },
    };
  },
};
