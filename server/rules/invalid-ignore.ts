import type { Rule } from '../findings/rule.ts';

export const invalidIgnore = {
  code: 'invalid-ignore',
  severity: 'warning',
  summary: 'A `sluice-ignore` comment has a slip in it.',
  explanation:
    'A misspelt code or directive silences nothing. Codes follow the directive, and a reason goes after `--`.',
  example: '// sluice-ignore missing-uids\nsource orders (kafka) |> sink out (discard)',
} as const satisfies Rule;
