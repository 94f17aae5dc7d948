import { rejectionsOf, type Rule } from '../findings/rule.ts';
import { setValues } from '../fixes/operators.ts';
import type { CallKey } from '../job/job.ts';
import { aboutOperator } from '../job/subject.ts';
import { nameOf } from '../explain/names.ts';

export const uidRequired: Rule = {
  code: 'uid-required',
  severity: 'error',
  summary: 'An operator has no uid although generated ones are switched off.',
  explanation: `With \`pipeline.auto-generate-uids: false\`, Flink rejects every operator without a \`uid\` or \`uidHash\`,
stateless ones too. The maps that Flink adds before a window join cannot be given one, so such a join needs the key on.`,
  example: `config { pipeline.auto-generate-uids: false }

source orders (kafka, uid: "orders")
  |> sink out (discard)`,

  *check(context) {
    const reported = new Set<CallKey>();
    for (const { node } of rejectionsOf(context, 'uidRequired')) {
      const { operator } = node;
      if (reported.has(operator.call)) continue;
      reported.add(operator.call);
      const isTagger = operator.role === 'tagger';
      // An operator without a name goes by its kind, which would make a poor uid.
      const uid = isTagger || operator.handle === operator.kind ? undefined : operator.handle;
      yield {
        message: `Flink rejects ${nameOf(operator)}: it has no uid, and \`pipeline.auto-generate-uids\` is false.${isTagger ? ' A window join cannot give its maps one.' : ''}`,
        subject: aboutOperator(operator),
        fixes: () =>
          uid && context.plan.streamGraph.nodes.every((other) => other.operator.uid !== uid)
            ? [{ title: `Add uid: ${JSON.stringify(uid)}`, changes: [setValues(operator, { uid })] }]
            : [],
      };
    }
  },
};
