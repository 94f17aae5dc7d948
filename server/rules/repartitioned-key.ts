import type { Rule } from '../findings/rule.ts';

export const repartitionedKey = {
  code: 'repartitioned-key',
  severity: 'error',
  summary: 'An exchange follows `keyBy`.',
  explanation:
    'Keyed state needs each key in its own subtask, so Flink rejects every exchange on a keyed stream but another `keyBy`.',
  example: 'source orders (kafka) |> keyBy(customer) |> rebalance |> sink out (discard)',
} as const satisfies Rule;
