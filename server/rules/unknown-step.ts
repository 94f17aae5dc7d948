import type { Rule } from '../findings/rule.ts';

export const unknownStep = {
  code: 'unknown-step',
  severity: 'error',
  summary: 'There is no such kind of step.',
  explanation: 'A step starts with its kind. Its name, if it has one, comes second.',
  example: 'source orders (kafka) |> flatmap split |> sink out (discard)',
} as const satisfies Rule;
