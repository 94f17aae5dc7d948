import type { Rule } from '../findings/rule.ts';

export const unsupportedVersion = {
  code: 'unsupported-version',
  severity: 'warning',
  summary: 'Sluice has no model of this Flink version.',
  explanation:
    'The job is analysed for the next newer version that Sluice knows, else the newest, and the finding says which.',
  example: 'job "Orders" (flink: "1.18")\n\nsource orders (kafka) |> sink out (discard)',
} as const satisfies Rule;
