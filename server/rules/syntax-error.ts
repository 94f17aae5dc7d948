import type { Rule } from '../findings/rule.ts';

export const syntaxError = {
  code: 'syntax-error',
  severity: 'error',
  summary: 'The text is not Sluice.',
  explanation: `A statement gets one error, and the rest of the file is still analysed. Common slips have a fix: \`->\` for
\`|>\`, curly quotes, \`key = value\`, Java-style \`.map(...)\`, a bracket left open.`,
  example: 'source orders (kafka) -> sink out (discard)',
} as const satisfies Rule;
