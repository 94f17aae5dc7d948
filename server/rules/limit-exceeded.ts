import type { Rule } from '../findings/rule.ts';

export const limitExceeded = {
  code: 'limit-exceeded',
  severity: 'error',
  summary: "The job is past one of Sluice's limits.",
  explanation:
    'Sluice refuses quickly instead of hanging. The limits are listed in [the language](language.md#limits).',
  example: 'source orders (kafka, parallelism: 3_000_000) |> sink out (discard)',
} as const satisfies Rule;
