import { explainBreak } from '../explain/chains.ts';
import type { StreamEdge, StreamNode } from '../flink/streamGraph.ts';
import { grouped, nameOf, sentence } from '../text/wording.ts';
import { findChangelogs, writeExchange } from '../fixes/exchangesInText.ts';
import { mayBeNonParallel, narrowEnd, widenEnd } from '../fixes/parallelismInText.ts';
import { isFromPlan } from '../job/job.ts';
import { spanOf, type PlannedText, type TextRule } from '../sources/sluice/textRule.ts';

function adviceOn(context: PlannedText, { source, target }: StreamEdge, isChangelog: boolean): string {
  if (isChangelog)
    return `It looks like a changelog, and a rebalance lets two changes to one row overtake each other. Write \`keyBy\` on the row's key.`;
  const orKeyBy = target.parallelism > 1 ? ", or `keyBy` if each key's records must stay in order" : '';
  const fixed = [source, target].find((node) => mayBeNonParallel(context, node));
  if (!fixed) return `Give both one parallelism, or write \`rebalance\` if that is intended${orKeyBy}.`;
  const limit = fixed.operator.nonParallel ? 'cannot' : 'may not be able to';
  return `As ${nameOf(fixed.operator)} ${limit} run in parallel, write \`rebalance\` to say that this is intended${orKeyBy}.`;
}

export const chainBrokenByParallelism: TextRule = {
  code: 'chain-broken-by-parallelism',
  severity: 'warning',
  summary: 'A change of parallelism alone breaks a chain.',
  explanation: `Operators chain only at equal parallelism. Where it changes and no exchange is written, Flink puts in a
\`rebalance\`: every record is serialized and may cross the network, and both sides fail over together. Give both ends one
parallelism, or write \`rebalance\` or \`rescale\` to say that the change is meant. Both deal the records out, so they lose
their order: behind a changelog, which Sluice tells by the source's name or class, write \`keyBy\`. It is only info when one
end cannot run in parallel.`,
  example: `config { parallelism.default: 4 }

source orders (kafka)
  |> map parse
  |> map enrich (parallelism: 8)
  |> sink out (discard, parallelism: 8)`,

  *checkText(context) {
    const { program, plan } = context;
    let changelogs: Set<StreamNode> | undefined;
    for (const edge of plan.streamGraph.edges) {
      const breaks = plan.jobGraph.chaining.breaks[edge.index]!;
      if (breaks.length !== 1 || breaks[0] !== 'parallelism' || edge.partition !== undefined) continue;
      const { source, target } = edge;
      // A plan does not say whether its rebalance was written. An operator without an id was chained until the user's edit.
      if (isFromPlan(plan.job) && (target.operator.id || plan.job.imported === 'executionPlan')) continue;
      // Flink makes these edges itself, so no step can be written on them.
      if (target.operator.role === 'committer' || target.operator.role === 'tagger') continue;
      const isChangelog = target.parallelism > 1 && (changelogs ??= findChangelogs(context)).has(source);
      const isFixed = [source, target].some((node) => mayBeNonParallel(context, node));
      yield {
        severity: isFixed && !isChangelog ? 'info' : undefined,
        message: `${sentence(nameOf(source.operator))} cannot chain to ${nameOf(target.operator)}: ${explainBreak('parallelism', edge)}, so every record is serialized and rebalanced. ${adviceOn(context, edge, isChangelog)}`,
        span: spanOf(program, target),
        related: [
          {
            span: spanOf(program, source),
            message: `${nameOf(source.operator)} has parallelism ${grouped(source.parallelism)}`,
          },
        ],
        fixes: () => {
          const write = (isChangelog ? ['keyBy'] : ['rebalance', 'rescale']).flatMap((kind) => {
            const edits = writeExchange(context, edge, kind);
            return edits ? [{ title: `Write ${kind}`, edits }] : [];
          });
          const widen = widenEnd(context, edge);
          return [...(isChangelog ? [...write, ...widen] : [...widen, ...write]), ...narrowEnd(context, edge)];
        },
      };
    }
  },
};
