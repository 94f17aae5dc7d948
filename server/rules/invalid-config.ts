import type { Rule } from '../findings/rule.ts';

export const invalidConfig = {
  code: 'invalid-config',
  severity: 'error',
  summary: 'Flink cannot read a configuration value.',
  explanation:
    "Only keys that affect the analysis are checked, against the limits of the job's Flink version: a segment size is a power of two, a fraction is below 1, and a duration such as `PT1M` needs 2.1. As in Flink, the letter case of a value does not matter.",
  example: 'config { execution.runtime-mode: BACH }\n\nsource orders (file) |> sink out (discard)',
} as const satisfies Rule;
