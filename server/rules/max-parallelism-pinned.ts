import type { Fix } from '../../grammar/syntax.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { listed, nameOf, sentence } from '../text/wording.ts';
import { setOnOperators } from './restoreFindings.ts';
import { spanOf, type PlannedText, type TextRule } from '../sources/sluice/textRule.ts';

/** The stateful operators of a chain, by the one after which a new chain would free them. */
function pinnedIn(operators: StreamNode[]): Map<StreamNode, StreamNode[]> {
  const cutOf = new Map<StreamNode, StreamNode>();
  const pinned = new Map<StreamNode, StreamNode[]>();
  for (const node of operators) {
    if (node.operator.nonParallel) continue;
    const cut = cutOf.get(node.inEdges[0]!.source) ?? node;
    cutOf.set(node, cut);
    if (node.operator.stateful !== true) continue;
    if (pinned.has(cut)) pinned.get(cut)!.push(node);
    else pinned.set(cut, [node]);
  }
  return pinned;
}

export function chainingFix(planned: PlannedText, node: StreamNode, chaining: 'head' | 'never', title: string): Fix[] {
  const changesIds = planned.plan.streamGraph.nodes.some(({ operator }) => operator.stateful && !operator.uid);
  const edits = setOnOperators(planned, [{ node, option: 'chaining', value: chaining }]);
  return edits.length ? [{ title: `${title}${changesIds ? ' (changes generated ids)' : ''}`, edits }] : [];
}

export const maxParallelismPinned: TextRule = {
  code: 'max-parallelism-pinned',
  severity: 'warning',
  summary: 'Stateful operators inherit a max parallelism of 1 from the head of their chain.',
  explanation: `A task has the max parallelism of its first operator, and \`windowAll\` or a \`nonParallel\` operator fixes that at
1. A savepoint records it for every operator of the task, so those chained behind it can never be rescaled without losing
their state. Start a new chain before the job first runs: afterwards the savepoint already records the 1.`,
  example: `source orders (kafka, uid: "orders")
  |> windowAll hourly (tumbling, size: 1h, uid: "hourly")
  |> sink archive (file, uid: "archive")`,

  *checkText(context) {
    const { program, plan } = context;
    if (plan.streamGraph.mode !== 'streaming' || plan.job.imported === 'executionPlan') return;
    for (const { head, operators } of plan.jobGraph.vertices) {
      if (!head.operator.nonParallel || head.operator.role === 'source') continue;
      for (const [cut, nodes] of pinnedIn(operators)) {
        const names = [...new Set(nodes.map(({ operator }) => nameOf({ ...operator, role: 'operator' })))];
        const [is, its] = names.length > 1 ? ['are', 'their'] : ['is', 'its'];
        yield {
          message: `${sentence(listed(names))} ${is} chained behind ${nameOf(head.operator)}, which cannot run in parallel, so a savepoint records max parallelism 1 and ${its} state can never be rescaled. Start a new chain at ${nameOf(cut.operator)}.`,
          span: spanOf(program, nodes[0]!),
          related: [{ span: spanOf(program, head), message: `${nameOf(head.operator)} fixes max parallelism at 1` }],
          fixes: () => chainingFix(context, cut, 'head', `Start a new chain at ${cut.operator.handle}`),
        };
      }
    }
  },
};
