import type { Rule } from '../findings/rule.ts';

export const unknownOption = {
  code: 'unknown-option',
  severity: 'error',
  summary: 'A step has no such option.',
  explanation:
    "Only quoted keys pass through to a connector, so that a misspelt option is never taken for one of the connector's.",
  example: 'source orders (kafka, paralelism: 1) |> sink out (discard)',
} as const satisfies Rule;
