import type { Rule } from '../findings/rule.ts';
import { code } from '../text/wording.ts';

export const emptySideOutput: Rule = {
  code: 'empty-side-output',
  severity: 'warning',
  summary: 'An operator is read through a side output that it cannot emit.',
  explanation: `Flink accepts any tag on any operator, but only \`process\`, \`operator\` and windows can emit to one. The
stream of any other stays empty. A window with a plain body has only \`late\`, and a window join has none.`,
  example: `source orders (kafka) |> map parse |> sink out (discard)

parse.invalid |> sink deadLetters (discard)`,

  *check({ job: { transformations } }) {
    for (const t of transformations) {
      if (t.type !== 'sideOutput') continue;
      const owner = transformations[t.input];
      if (owner?.type !== 'operator' || !owner.sideOutputs || (owner.sideOutputs === 'late' && t.tag === 'late'))
        continue;
      const why =
        owner.sideOutputs === 'late'
          ? 'this window emits only to `late`'
          : `${owner.kind === 'window' ? 'a window join' : code(owner.kind)} has no side outputs`;
      yield {
        message: `${code(`${owner.handle}.${t.tag}`)} stays empty: ${why}. Use \`process\` to emit to one.`,
        subject: { type: 'sideOutput', call: t.call },
      };
    }
  },
};
