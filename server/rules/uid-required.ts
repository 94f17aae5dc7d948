import { stepOf } from '../sources/sluice/compile/program.ts';
import { setOptions } from '../sources/sluice/edits.ts';
import { nameOf } from '../text/wording.ts';
import { spanOf, type TextRule } from '../sources/sluice/textRule.ts';
import { rejectionsOf } from '../findings/rule.ts';

export const uidRequired: TextRule = {
  code: 'uid-required',
  severity: 'error',
  summary: 'An operator has no uid although generated ones are switched off.',
  explanation: `With \`pipeline.auto-generate-uids: false\`, Flink rejects every operator without a \`uid\` or \`uidHash\`,
stateless ones too. The maps that Flink adds before a window join cannot be given one, so such a join needs the key on.`,
  example: `config { pipeline.auto-generate-uids: false }

source orders (kafka, uid: "orders")
  |> sink out (discard)`,

  *checkText(context) {
    const { text, program, plan } = context;
    const reported = new Set<unknown>();
    for (const { node } of rejectionsOf(context, 'uidRequired')) {
      const step = stepOf(program, node.transformation).node;
      if (reported.has(step)) continue;
      reported.add(step);
      const isTagger = node.operator.role === 'tagger';
      yield {
        message: `Flink rejects ${nameOf(node.operator)}: it has no uid, and \`pipeline.auto-generate-uids\` is false.${isTagger ? ' A window join cannot give its maps one.' : ''}`,
        span: spanOf(program, node),
        fixes: () => {
          const uid = step.name?.text;
          const isFree = uid && !isTagger && plan.streamGraph.nodes.every((other) => other.operator.uid !== uid);
          return isFree ? [{ title: `Add uid: "${uid}"`, edits: setOptions(text, step, { uid: `"${uid}"` }) }] : [];
        },
      };
    }
  },
};
