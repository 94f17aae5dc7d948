import { stepOf } from '../sources/sluice/compile/program.ts';
import { EXCHANGE_STEP } from '../explain/chains.ts';
import { strategiesOf } from '../flink/cluster.ts';
import { computeRegions } from '../flink/regions.ts';
import { code, grouped, nameOf } from '../text/wording.ts';
import { writeExchange } from '../fixes/exchangesInText.ts';
import { isFromPlan } from '../job/job.ts';
import { spanOf, type TextRule } from '../sources/sluice/textRule.ts';

export const singleFailoverRegion: TextRule = {
  code: 'single-failover-region',
  severity: 'hint',
  summary: 'One avoidable edge makes every failure restart the whole job.',
  explanation: `Flink restarts only the pipelined region of a failed subtask, but one all-to-all edge joins all subtasks into
one region. The finding appears when that edge is the job's only such edge and is a \`rebalance\` or \`shuffle\`, written or
implicit. \`rescale\` keeps the regions apart, at the price of evening out skew only among neighbours.`,
  example: `source orders (kafka, parallelism: 4)
  |> rebalance
  |> sink out (discard, parallelism: 8)`,

  *checkText(context) {
    const { program, plan } = context;
    const { job, jobGraph, summary } = plan;
    const [edge, ...others] = jobGraph.edges.filter((candidate) => !candidate.pointwise);
    if (!edge || others.length || !['REBALANCE', 'SHUFFLE'].includes(edge.partitioner)) return;
    if (plan.streamGraph.mode !== 'streaming' || summary.regions > 1 || isFromPlan(job)) return;
    if (strategiesOf(plan).failover !== 'region') return;
    // Flink rejects co-located subtasks that end up in different regions.
    if (jobGraph.vertices.some(({ head }) => head.operator.coLocationGroup !== undefined)) return;
    const edges = jobGraph.edges.map((other) => (other === edge ? { ...edge, pointwise: true } : other));
    const { count } = computeRegions({ ...jobGraph, edges }, plan.executionGraph);
    if (count === 1) return;

    const { source, target, partition } = edge.streamEdge;
    const written = partition === undefined ? undefined : stepOf(program, partition).node.kind;
    const edits = () =>
      written
        ? [{ start: written.start, end: written.end, text: 'rescale' }]
        : target.inEdges.length === 1 && writeExchange(context, edge.streamEdge, 'rescale');
    yield {
      message: `The ${written ? code(EXCHANGE_STEP[edge.partitioner]) : 'implicit rebalance'} from ${nameOf(source.operator)} to ${nameOf(target.operator)} makes the job one region, so any failure restarts all ${grouped(summary.subtasks)} subtasks. With \`rescale\` there would be ${grouped(count)} regions that restart on their own.`,
      span: written ?? spanOf(program, target),
      fixes: () => {
        const found = edits();
        return found ? [{ title: 'Use rescale', edits: found }] : [];
      },
    };
  },
};
