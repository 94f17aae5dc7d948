import type { Fix } from '../../grammar/syntax.ts';
import { stepOf } from '../sources/sluice/compile/program.ts';
import { hasCommitter } from '../sources/sluice/compile/transformations.ts';
import { removeOption, setOptions } from '../sources/sluice/edits.ts';
import { explainBreaks } from '../explain/chains.ts';
import type { ChainBreak } from '../flink/chaining.ts';
import type { StreamEdge } from '../flink/streamGraph.ts';
import { listed, nameOf, sentence } from '../text/wording.ts';
import { isFromPlan } from '../job/job.ts';
import { spanOf, type PlannedText, type TextRule } from '../sources/sluice/textRule.ts';

const UNINTENDED = new Set<ChainBreak>(['slotSharingGroup', 'severalInputs', 'legacySource', 'maxParallelism']);

function fixesFor({ text, program }: PlannedText, { source, target }: StreamEdge, breaks: ChainBreak[]): Fix[] {
  const step = stepOf(program, target.transformation);
  const fixes: Fix[] = [];
  const only = breaks.length === 1 && breaks[0];
  if (only === 'slotSharingGroup')
    fixes.push({
      title: `Stay in the group of ${source.operator.handle}`,
      edits: removeOption(text, step.node, 'slotSharingGroup'),
    });
  if (only === 'maxParallelism' && source.maxParallelism !== undefined && !target.operator.nonParallel)
    fixes.push({
      title: `Set maxParallelism to ${source.maxParallelism} (existing savepoints will not restore)`,
      edits: setOptions(text, step.node, { maxParallelism: source.maxParallelism }),
    });
  // On a sink it would also part the committer from the writer.
  if (!hasCommitter(step))
    fixes.push({ title: 'Say that a new chain is intended', edits: setOptions(text, step.node, { chaining: 'head' }) });
  return fixes;
}

export const chainBroken: TextRule = {
  code: 'chain-broken',
  severity: 'hint',
  summary: 'A forward edge is not chained, for a reason that is easy to miss.',
  explanation: `The edge is one-to-one, yet its records are serialized and handed to another thread. The cause is another
slot sharing group, a union, a legacy source at the head of the chain, or a different max parallelism where that is set
to matter. \`chaining: head\` says that the break is meant.`,
  example: `source orders (kafka)
  |> map enrich (slotSharingGroup: "cpu")
  |> sink out (discard)`,

  *checkText(context) {
    const { program, plan } = context;
    if (isFromPlan(plan.job)) return;
    const { breaks } = plan.jobGraph.chaining;
    const isUnintended = (edge: StreamEdge) => breaks[edge.index]!.every((reason) => UNINTENDED.has(reason));
    for (const { head } of plan.jobGraph.vertices) {
      const edge = head.inEdges.find(isUnintended);
      if (!edge || head.operator.inputs.length > 1 || head.operator.role === 'tagger') continue;
      const from = nameOf(edge.source.operator);
      yield {
        message: `${sentence(from)} cannot chain to ${nameOf(head.operator)}: ${listed(explainBreaks(plan, edge))}. Each record is serialized and handed to another thread.`,
        span: spanOf(program, head),
        related: [{ span: spanOf(program, edge.source), message: `the chain ends with ${from}` }],
        fixes: () => fixesFor(context, edge, breaks[edge.index]!),
      };
    }
  },
};
