import { inputsOf } from '../sources/sluice/compile/program.ts';
import { code } from '../text/wording.ts';
import type { TextRule } from '../sources/sluice/textRule.ts';

export const emptySideOutput: TextRule = {
  code: 'empty-side-output',
  severity: 'warning',
  summary: 'An operator is read through a side output that it cannot emit.',
  explanation: `Flink accepts any tag on any operator, but only \`process\`, \`operator\` and windows can emit to one. The
stream of any other stays empty. A window with a plain body has only \`late\`, and a window join has none.`,
  example: `source orders (kafka) |> map parse |> sink out (discard)

parse.invalid |> sink deadLetters (discard)`,

  *checkText({ program }) {
    if (program.job.imported) return;
    for (const call of program.calls) {
      const [owner] = call.inputs;
      if (call.type !== 'sideOutput' || owner?.type !== 'step') continue;
      const isWindow = owner.kind.startsWith('window') && inputsOf(owner).length === 1;
      const java = owner.node.java?.code.trim();
      // A literal call chain may be any call, and a window without a body any window function.
      if (owner.kind === 'process' || owner.kind === 'operator' || java?.startsWith('.')) continue;
      if (isWindow && (call.tag === 'late' || java === undefined)) continue;
      const why = isWindow
        ? 'this window emits only to `late`'
        : `${owner.kind === 'window' ? 'a window join' : code(owner.kind)} has no side outputs`;
      yield {
        message: `${code(`${call.node.name.text}.${call.tag}`)} stays empty: ${why}. Use \`process\` to emit to one.`,
        span: call.node,
      };
    }
  },
};
