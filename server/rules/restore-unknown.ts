import { restoreFindings } from './restoreFindings.ts';
import type { TextRule } from '../sources/sluice/textRule.ts';

export const restoreUnknown: TextRule = {
  code: 'restore-unknown',
  severity: 'info',
  summary: "It cannot be told whether an edit keeps the baseline's state.",
  explanation: `The answer depends on something that neither file says: whether a \`process\` keeps state, whether an imported
operator has a uid, whether a bounded source had finished, whether another version of Flink reads the savepoint, or
whether old state still fits an operator whose key, kind, code or connector settings have changed. Write \`stateful\` and
\`uid\` where you know them, or try the restore before you rely on it.`,
  exampleBaseline: `source orders (kafka, uid: "orders")
  |> process dedupe
  |> sink out (discard)`,
  example: `source orders (kafka, uid: "orders")
  |> filter valid
  |> process dedupe
  |> sink out (discard)`,

  checkText: (context) => restoreFindings(context, 'unknown'),
};
