import type { Rule } from '../findings/rule.ts';

export const invalidName = {
  code: 'invalid-name',
  severity: 'error',
  summary: 'A name is taken, reserved, or meant as a connector.',
  explanation:
    'Names are unique in a file. `source kafka` names a custom source; the connector is written `source (kafka)`.',
  example: 'source kafka |> sink out (discard)',
} as const satisfies Rule;
