import type { Rule } from '../findings/rule.ts';

export const misplacedStep = {
  code: 'misplaced-step',
  severity: 'error',
  summary: 'A step cannot stand where it does.',
  explanation:
    'Nothing follows a sink or comes before a source, and only operators with several inputs follow `connect`.',
  example: 'source orders (kafka) |> sink out (discard) |> map parse',
} as const satisfies Rule;
