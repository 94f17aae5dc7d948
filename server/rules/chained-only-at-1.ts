import type { StreamNode } from '../flink/streamGraph.ts';
import { isFromSql } from '../restore/sight.ts';
import { grouped, nameOf, sentence } from '../text/wording.ts';
import { chainingFix } from './max-parallelism-pinned.ts';
import { spanOf, type TextRule } from '../sources/sluice/textRule.ts';

/** It takes the job's parallelism, and so leaves a chain with an operator that cannot. */
function widensWithJob(from: StreamNode): boolean {
  let node = from;
  while (node.parallelismOrigin === 'input') node = node.inEdges[0]!.source;
  return (
    node.operator.maxParallelism !== 1 && (node.parallelismOrigin === 'config' || node.parallelismOrigin === 'unset')
  );
}

export const chainedOnlyAt1: TextRule = {
  code: 'chained-only-at-1',
  severity: 'warning',
  summary: 'A stateful operator that cannot run in parallel is chained only because the job runs at parallelism 1.',
  explanation: `A savepoint records the max parallelism of a task's first operator for all of its operators. Once the job runs at
parallelism 2, a \`nonParallel\` operator leaves the chain and has its own max parallelism of 1, which Flink refuses as a
mismatch. No \`uid\` or \`uidHash\` helps then. Take it out of the chain before the job first runs.`,
  example: `source orders (kafka, uid: "orders")
  |> operator commit (nonParallel: true, stateful: true, uid: "commit")`,

  *checkText(context) {
    const { program, plan } = context;
    if (plan.streamGraph.mode !== 'streaming') return;
    for (const { head, operators, maxParallelism, parallelism } of plan.jobGraph.vertices) {
      if (maxParallelism === 1 || parallelism > 1) continue;
      const inTask = new Set(operators);
      for (const node of operators) {
        const { operator, inEdges, outEdges } = node;
        // A jar shows that an operator cannot run in parallel by this alone. Without state, a new uid would free it.
        if (
          node === head ||
          operator.maxParallelism !== 1 ||
          !operator.stateful ||
          isFromSql(context.job, node.operator)
        )
          continue;
        const producer = inEdges[0]!.source;
        if (!widensWithJob(producer)) continue;
        // What is chained behind it would inherit its max parallelism of 1.
        const chaining = outEdges.some(({ target }) => inTask.has(target) && widensWithJob(target)) ? 'never' : 'head';
        const call = chaining === 'never' ? '`.disableChaining()`' : '`.startNewChain()`';
        const [name, state] = [nameOf(operator), operator.stateful === true ? 'its state' : 'any state of it'];
        yield {
          message: `${sentence(name)} cannot run in parallel, but at parallelism 1 it is chained to ${nameOf(producer.operator)}, so a savepoint records max parallelism ${grouped(maxParallelism)} for ${state}. At a higher parallelism it is a task of its own with max parallelism 1, and Flink refuses that savepoint. Unchain it with ${plan.job.imported ? call : `\`chaining: ${chaining}\``} before the job first runs.`,
          span: spanOf(program, node),
          related: [{ span: spanOf(program, head), message: `${nameOf(head.operator)} heads the chain` }],
          fixes: () => chainingFix(context, node, chaining, `Unchain ${operator.handle}`),
        };
      }
    }
  },
};
