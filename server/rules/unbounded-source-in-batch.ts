import { stepOf } from '../sources/sluice/compile/program.ts';
import { setConfig, setOptions } from '../sources/sluice/edits.ts';
import { nameOf } from '../text/wording.ts';
import { spanOf, type TextRule } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

export const unboundedSourceInBatch: TextRule = {
  code: 'unbounded-source-in-batch',
  severity: 'error',
  summary: 'A batch job reads a source that never ends.',
  explanation: `Flink rejects \`execution.runtime-mode: BATCH\` when any source that is read is unbounded. \`socket\`,
\`kafka\` and legacy sources are, unless (but for \`socket\`) they say \`bounded: true\`.`,
  example: `config { execution.runtime-mode: BATCH }

source orders (kafka)
  |> sink out (discard)`,

  checkText(context) {
    const { text, syntax, program } = context;
    const mode = program.configSources['execution.runtime-mode']?.entry;
    return rejectionsOf(context, 'unboundedInBatch').map(({ node }) => {
      const step = stepOf(program, node.transformation);
      const canEnd = step.variant !== 'socket';
      return {
        message: `Flink rejects ${nameOf(node.operator)} in a batch job, as it never ends. ${canEnd ? 'Make it `bounded: true`, or run' : 'Run'} the job as streaming.`,
        span: spanOf(program, node, 'bounded'),
        related: mode && [{ span: mode.valueSpan, message: 'batch is set here' }],
        fixes: () => [
          ...(canEnd ? [{ title: 'Make it bounded', edits: setOptions(text, step.node, { bounded: 'true' }) }] : []),
          ...(mode ? [{ title: 'Run as streaming', edits: setConfig(text, syntax, { [mode.key]: 'STREAMING' }) }] : []),
        ],
      };
    });
  },
};
