import type { Rule } from '../findings/rule.ts';

export const invalidOption = {
  code: 'invalid-option',
  severity: 'error',
  summary: "An option's value has the wrong type or range.",
  explanation:
    "Flink's own limits hold: it rejects a parallelism of 0, a max parallelism outside 1 to 32,768, a window or `idleness` of no length, a sequence that ends before it starts, and from 2.0 on an empty uid or label.",
  example: 'source orders (kafka, uid: orders_v1) |> sink out (discard)',
} as const satisfies Rule;
