/** The manual's entries for what the parser and the compiler report themselves. */
import type { CompilerCode } from '../sources/sluice/compile/program.ts';
import type { TextRule } from '../sources/sluice/textRule.ts';

const ENTRIES: Record<CompilerCode, Omit<TextRule, 'code' | 'severity'> & Partial<TextRule>> = {
  'syntax-error': {
    summary: 'The text is not Sluice.',
    explanation: `A statement gets one error, and the rest of the file is still analysed. Common slips have a fix: \`->\` for
\`|>\`, curly quotes, \`key = value\`, Java-style \`.map(...)\`, a bracket left open.`,
    example: 'source orders (kafka) -> sink out (discard)',
  },
  'unknown-name': {
    summary: 'A name is not declared, or not yet.',
    explanation:
      'Steps and constants are declared before they are used. A step with `outputs` has only the side outputs listed there.',
    example: 'source orders (kafka)\n\nordres |> sink out (discard)',
  },
  'invalid-name': {
    summary: 'A name is taken, reserved, or meant as a connector.',
    explanation:
      'Names are unique in a file. `source kafka` names a custom source; the connector is written `source (kafka)`.',
    example: 'source kafka |> sink out (discard)',
  },
  'unknown-step': {
    summary: 'There is no such kind of step.',
    explanation: 'A step starts with its kind. Its name, if it has one, comes second.',
    example: 'source orders (kafka) |> flatmap split |> sink out (discard)',
  },
  'misplaced-step': {
    summary: 'A step cannot stand where it does.',
    explanation:
      'Nothing follows a sink or comes before a source, and only operators with several inputs follow `connect`.',
    example: 'source orders (kafka) |> sink out (discard) |> map parse',
  },
  'unknown-option': {
    summary: 'A step has no such option.',
    explanation:
      "Only quoted keys pass through to a connector, so that a misspelt option is never taken for one of the connector's.",
    example: 'source orders (kafka, paralelism: 1) |> sink out (discard)',
  },
  'invalid-option': {
    summary: "An option's value has the wrong type or range.",
    explanation:
      "Flink's own limits hold: it rejects a parallelism of 0, a max parallelism outside 1 to 32,768, a window or `idleness` of no length, a sequence that ends before it starts, and from 2.0 on an empty uid or label.",
    example: 'source orders (kafka, uid: orders_v1) |> sink out (discard)',
  },
  'invalid-config': {
    summary: 'Flink cannot read a configuration value.',
    explanation:
      "Only keys that affect the analysis are checked, against the limits of the job's Flink version: a segment size is a power of two, a fraction is below 1, and a duration such as `PT1M` needs 2.1. As in Flink, the letter case of a value does not matter.",
    example: 'config { execution.runtime-mode: BACH }\n\nsource orders (file) |> sink out (discard)',
  },
  'invalid-ignore': {
    severity: 'warning',
    summary: 'A `sluice-ignore` comment has a slip in it.',
    explanation:
      'A misspelt code or directive silences nothing. Codes follow the directive, and a reason goes after `--`.',
    example: '// sluice-ignore missing-uids\nsource orders (kafka) |> sink out (discard)',
  },
  'unsupported-version': {
    severity: 'warning',
    summary: 'Sluice has no model of this Flink version.',
    explanation:
      'The job is analysed for the next newer version that Sluice knows, else the newest, and the finding says which.',
    example: 'job "Orders" (flink: "1.18")\n\nsource orders (kafka) |> sink out (discard)',
  },
  'non-parallel-operator': {
    summary: 'A step that cannot run in parallel is given a parallelism.',
    explanation: 'Flink rejects any parallelism but 1 for a `socket` source, `windowAll` and a `nonParallel` step.',
    example: 'source lines (socket, parallelism: 2) |> sink out (print)',
  },
  'repartitioned-key': {
    summary: 'An exchange follows `keyBy`.',
    explanation:
      'Keyed state needs each key in its own subtask, so Flink rejects every exchange on a keyed stream but another `keyBy`.',
    example: 'source orders (kafka) |> keyBy(customer) |> rebalance |> sink out (discard)',
  },
  'missing-key': {
    summary: '`reduce` or `window` has no key.',
    explanation: 'They need a `keyBy` directly before them. An operator or a `union` in between ends the keyed stream.',
    example: 'source orders (kafka) |> reduce total |> sink out (discard)',
  },
  'limit-exceeded': {
    summary: "The job is past one of Sluice's limits.",
    explanation:
      'Sluice refuses quickly instead of hanging. The limits are listed in [the language](language.md#limits).',
    example: 'source orders (kafka, parallelism: 3_000_000) |> sink out (discard)',
  },
};

export const compilerRules: TextRule[] = Object.entries(ENTRIES).map(([code, entry]) => ({
  code,
  severity: 'error',
  ...entry,
}));
