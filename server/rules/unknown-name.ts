import type { Rule } from '../findings/rule.ts';

export const unknownName = {
  code: 'unknown-name',
  severity: 'error',
  summary: 'A name is not declared, or not yet.',
  explanation:
    'Steps and constants are declared before they are used. A step with `outputs` has only the side outputs listed there.',
  example: 'source orders (kafka)\n\nordres |> sink out (discard)',
} as const satisfies Rule;
