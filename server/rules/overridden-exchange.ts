import { stepOf } from '../sources/sluice/compile/program.ts';
import { removeStep } from '../sources/sluice/edits.ts';
import { findUsed } from '../flink/streamGraph.ts';
import { code } from '../text/wording.ts';
import type { TextRule } from '../sources/sluice/textRule.ts';

export const overriddenExchange: TextRule = {
  code: 'overridden-exchange',
  severity: 'warning',
  summary: 'A later exchange replaces an earlier one.',
  explanation: `An edge has one partitioner. Where exchanges follow each other without an operator between them, also
across a \`union\`, Flink keeps the last and silently drops the others. \`windowAll\` and a window join bring their own.`,
  example: `source orders (kafka)
  |> rebalance
  |> keyBy(customer)
  |> sink out (discard)`,

  *checkText({ text, program, plan, complete }) {
    if (!complete) return;
    const { transformations } = program.job;
    const used = findUsed(program.job);
    const effective = new Set(plan.streamGraph.edges.map((edge) => edge.partition));
    // By transformation: the last exchange between it and an operator.
    const later = new Map<number, number>();
    for (let index = transformations.length - 1; index >= 0; index--) {
      const t = transformations[index]!;
      if (!used[index] || t.type === 'operator' || t.type === 'sideOutput') continue;
      const winner = later.get(index) ?? (t.type === 'partition' ? index : undefined);
      if (winner !== undefined) for (const input of t.type === 'union' ? t.inputs : [t.input]) later.set(input, winner);
      if (t.type === 'union' || winner === index || effective.has(index)) continue;

      const step = stepOf(program, index);
      const { kind, node } = stepOf(program, winner!);
      // After `connect`, one step makes an exchange for each input.
      if (step.transformations[0] !== index) continue;
      const keepsMode = step.options.exchange !== undefined && plan.streamGraph.mode === 'batch';
      const edits =
        keepsMode || (step.node.name && program.definitions.get(step.node.name.text)?.uses.length)
          ? []
          : removeStep(text, step.node);
      yield {
        message: `${code(step.kind)} has no effect${keepsMode ? ' but for its `exchange`' : ''}: the ${code(kind)} that follows replaces it, as an edge has one partitioner. Remove it, or put an operator between the two.`,
        span: step.node.kind,
        related: [{ span: node.kind, message: 'this one counts' }],
        fixes: () => (edits.length ? [{ title: `Remove ${step.kind}`, edits }] : []),
      };
    }
  },
};
