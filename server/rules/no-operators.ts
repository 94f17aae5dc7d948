import { rejectionsOf, type Rule } from '../findings/rule.ts';
import { code } from '../text/wording.ts';

export const noOperators: Rule = {
  code: 'no-operators',
  severity: 'error',
  summary: 'The job has nothing to run.',
  explanation:
    'Flink drops sources that nothing reads, and rejects a job that is then empty. Pipe a source into an operator or a sink.',
  example: 'source orders (kafka)',

  *check(context) {
    if (!context.complete || !rejectionsOf(context, 'noOperators').length) return;
    const { transformations, words } = context.job;
    const advice = transformations.length
      ? `Pipe this into one, such as ${code(words.printSink)}.`
      : `Start with ${code(words.smallestJob)}.`;
    yield {
      message: `Flink rejects a job without an operator or a sink. ${advice}`,
      subject: { type: 'job', aspect: 'end' },
    };
  },
};
