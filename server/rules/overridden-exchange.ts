import { EXCHANGE_STEP } from '../explain/chains.ts';
import type { Rule } from '../findings/rule.ts';
import { findUsed } from '../flink/streamGraph.ts';
import type { Job, Partition, Transformation } from '../job/job.ts';
import { aboutExchange } from '../job/subject.ts';
import { code } from '../text/wording.ts';

/** An exchange that Flink puts in itself is named after the operator that it is for. */
function kindOf({ transformations }: Job, { call, partitioner, generated }: Partition): string {
  const owner = generated ? transformations.find((t) => t.call === call && t.type === 'operator') : undefined;
  return owner?.type === 'operator' ? owner.kind : EXCHANGE_STEP[partitioner];
}

export const overriddenExchange: Rule = {
  code: 'overridden-exchange',
  severity: 'warning',
  summary: 'A later exchange replaces an earlier one.',
  explanation: `An edge has one partitioner. Where exchanges follow each other without an operator between them, also
across a \`union\`, Flink keeps the last and silently drops the others. \`windowAll\` and a window join bring their own.`,
  example: `source orders (kafka)
  |> rebalance
  |> keyBy(customer)
  |> sink out (discard)`,

  *check({ job, plan, complete }) {
    const { transformations } = job;
    const isStacked = (t: Transformation) => t.type === 'partition' && transformations[t.input]?.type !== 'operator';
    if (!complete || !transformations.some(isStacked)) return;
    const used = findUsed(job);
    const effective = new Set(plan.streamGraph.edges.map((edge) => edge.partition));
    // By transformation: the last exchange between it and an operator.
    const later = new Map<number, Partition>();
    for (let index = transformations.length - 1; index >= 0; index--) {
      const t = transformations[index];
      if (!used[index] || (t?.type !== 'partition' && t?.type !== 'union')) continue;
      const winner = later.get(index) ?? (t.type === 'partition' ? t : undefined);
      if (!winner) continue;
      for (const input of t.type === 'union' ? t.inputs : [t.input]) later.set(input, winner);
      if (t.type === 'union' || winner === t || effective.has(index)) continue;
      // After `connect`, one call makes an exchange for each input.
      if (transformations[index - 1]?.call === t.call) continue;

      const kind = kindOf(job, t);
      const keepsMode = t.exchange !== undefined && plan.streamGraph.mode === 'batch';
      yield {
        message: `${code(kind)} has no effect${keepsMode ? ' but for its `exchange`' : ''}: the ${code(kindOf(job, winner))} that follows replaces it, as an edge has one partitioner. Remove it, or put an operator between the two.`,
        subject: aboutExchange(t, 'partitioner'),
        related: [{ subject: aboutExchange(winner, 'partitioner'), message: 'this one counts' }],
        fixes: () =>
          keepsMode ? [] : [{ title: `Remove ${kind}`, changes: [{ type: 'removeExchange', call: t.call }] }],
      };
    }
  },
};
