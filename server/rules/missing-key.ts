import type { Rule } from '../findings/rule.ts';

export const missingKey = {
  code: 'missing-key',
  severity: 'error',
  summary: '`reduce` or `window` has no key.',
  explanation: 'They need a `keyBy` directly before them. An operator or a `union` in between ends the keyed stream.',
  example: 'source orders (kafka) |> reduce total |> sink out (discard)',
} as const satisfies Rule;
