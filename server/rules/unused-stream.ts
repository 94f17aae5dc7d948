import type { Rule } from '../findings/rule.ts';

export const unusedStream: Rule = {
  code: 'unused-stream',
  severity: 'warning',
  summary: 'Nothing reads a source, an exchange or a join.',
  explanation: `Flink builds its graph backwards from the operators and sinks. It silently leaves out a source, exchange,
\`union\`, \`connect\` or side output that none of them reads. An operator that nothing reads still runs, and is not reported.`,
  example: `source orders (kafka) |> sink out (discard)
source refunds (kafka)`,
};
