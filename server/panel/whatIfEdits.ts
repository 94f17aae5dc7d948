import type { Edit } from '../../grammar/syntax.ts';
import type { TextAnalysis } from '../sources/sluice/analyzeText.ts';
import { throughConstants } from '../sources/sluice/constantFixes.ts';
import { setConfig } from '../sources/sluice/edits/configEdits.ts';
import { setJobOptions, setOptions } from '../sources/sluice/edits/edits.ts';
import type { WhatIf } from './protocol.ts';

/** The edits after which the file describes the job that the panel showed. */
export function whatIfEdits(
  { text, syntax, program }: TextAnalysis,
  { config, parallelism, taskManagers }: WhatIf,
): Edit[] {
  const values = Object.fromEntries(Object.entries(config).map(([key, value]) => [key, String(value)]));
  const edits = [
    ...(taskManagers === undefined ? [] : setJobOptions(text, syntax, { taskManagers })),
    ...setConfig(text, syntax, values),
    ...program.calls.flatMap((call) => {
      const tried = parallelism[call.key];
      return call.type === 'step' && tried !== undefined ? setOptions(text, call.node, { parallelism: tried }) : [];
    }),
  ];
  const through = throughConstants(syntax, program, edits);
  return through && !through.reachesFurther ? through.edits : edits;
}
