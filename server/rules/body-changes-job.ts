import type { Rule } from '../findings/rule.ts';

export const bodyChangesJob: Rule = {
  code: 'body-changes-job',
  severity: 'warning',
  summary: 'A body changes the job in a way that the analysis does not see.',
  explanation: `A body that is a chain of calls stands for one operator or exchange, with the step's options. If it makes
more, or sets a parallelism, a uid, a group or chaining itself, Flink plans another job than the one shown.`,
  example: `source orders (kafka, uid: "orders")
  |> map parse \`.map(String::trim).setParallelism(8)\`
  |> sink out (discard)`,
};
