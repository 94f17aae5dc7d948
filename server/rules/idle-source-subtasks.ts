import type { Fix } from '../../grammar/syntax.ts';
import { stepOf, type StepCall } from '../compile/program.ts';
import { insertStepBefore, setOptions } from '../edits.ts';
import type { Report } from '../findings.ts';
import type { JobVertex } from '../flink/jobGraph.ts';
import type { StreamEdge, StreamNode } from '../flink/streamGraph.ts';
import { count, grouped, nameOf, sentence } from '../wording.ts';
import { nearestParallelisms, rescaleTask } from './parallelismFixes.ts';
import { spanOf, type Planned, type Rule } from './rule.ts';

/** Past this many partitions a reader, one more makes under 10% of difference. */
const NOTICEABLE = 10;

const hasIdleness = ({ options, node }: StepCall) =>
  options.idleness !== undefined || /\bwithIdleness\b/.test(options.watermarks ?? node.java?.code ?? '');

/** An event-time window that waits for a subtask without records. */
interface Stall {
  window: StreamNode;
  /** The step whose watermarks it waits for. Unset: whichever gave the input its own. */
  clock?: StreamNode;
}

/** What follows downstream when some subtask of a node gets no records, when its watermark stands still, or both. */
type Stalls = Partial<Record<'starved' | 'stopped' | 'both', Stall>>;

function findStalls({ program, plan }: Planned): Stalls[] {
  const stalls = new Array<Stalls>(plan.streamGraph.nodes.length);
  const across = ({ source, target, partitioner }: StreamEdge, wasStarved: boolean, wasStopped: boolean) => {
    const step = stepOf(program, target.transformation);
    const keepsApart =
      partitioner === 'FORWARD' || (partitioner === 'RESCALE' && target.parallelism >= source.parallelism);
    const starved = wasStarved && keepsApart;
    const stopped = step.kind === 'watermarks' ? starved && !hasIdleness(step) : wasStopped;
    if (stopped && step.kind.startsWith('window') && step.options.time !== 'processing') return { window: target };
    const stall =
      starved || stopped
        ? stalls[target.index]![starved && stopped ? 'both' : starved ? 'starved' : 'stopped']
        : undefined;
    return stall && step.kind === 'watermarks' ? { ...stall, clock: stall.clock ?? target } : stall;
  };
  for (const { index, outEdges } of plan.streamGraph.nodes.toReversed()) {
    const first = (starved: boolean, stopped: boolean) =>
      outEdges.map((edge) => across(edge, starved, stopped)).find(Boolean);
    stalls[index] = { starved: first(true, false), stopped: first(false, true), both: first(true, true) };
  }
  return stalls;
}

function capAlone({ text, program }: Planned, { head, parallelismSetBy }: JobVertex, partitions: number): Fix[] {
  const [edge, ...others] = head.outEdges;
  if (!edge || others.length || parallelismSetBy || edge.partition !== undefined || edge.target.inEdges.length > 1)
    return [];
  if (edge.partitioner !== 'FORWARD' || edge.target.parallelismOrigin === 'input') return [];
  const edits = [
    ...setOptions(text, stepOf(program, head.transformation).node, { parallelism: partitions }),
    ...insertStepBefore(text, stepOf(program, edge.target.transformation).node, 'rebalance'),
  ];
  return [{ title: `Set the parallelism of ${head.operator.handle} to ${partitions}, then rebalance`, edits }];
}

function ofIdle(context: Planned, vertex: JobVertex, partitions: number, stalls: Stalls): Omit<Report, 'span'> {
  const { text, program, plan } = context;
  const { head, parallelism } = vertex;
  // A bounded reader without work finishes, and a legacy source decides for itself whether it is idle.
  const waits = plan.streamGraph.mode === 'streaming' && !head.operator.bounded && !head.operator.legacySource;
  const stall = waits ? stalls[hasIdleness(stepOf(program, head.transformation)) ? 'starved' : 'both'] : undefined;
  const clock = stall?.clock ?? head;
  const cost = stall
    ? `They emit no watermarks, which stalls the event-time window ${nameOf(stall.window.operator)}: it never fires. Cap the parallelism at ${grouped(partitions)}, or give ${nameOf(clock.operator)} an \`idleness\`.`
    : `They and what is chained to them do no work. Cap the parallelism at ${grouped(partitions)}.`;
  const steps = vertex.operators.map((node) => stepOf(program, node.transformation));
  return {
    severity: !stall && steps.some(hasIdleness) ? 'info' : undefined,
    message: `${sentence(nameOf(head.operator))} has ${count(partitions, 'partition')} for ${grouped(parallelism)} subtasks, which leaves ${grouped(parallelism - partitions)} with nothing to read. ${cost}`,
    related: stall && [{ span: spanOf(program, stall.window), message: 'this window never fires' }],
    fixes: () => [
      ...capAlone(context, vertex, partitions),
      ...rescaleTask(context, vertex, [partitions]),
      ...(stall
        ? [
            {
              title: 'Add idleness: 1m',
              edits: setOptions(text, stepOf(program, clock.transformation).node, { idleness: '1m' }),
            },
          ]
        : []),
    ],
  };
}

export const idleSourceSubtasks: Rule = {
  code: 'idle-source-subtasks',
  severity: 'warning',
  summary: 'A source has more subtasks than partitions, or an uneven share of them.',
  explanation: `A partition has one reader, so subtasks beyond \`partitions\` read nothing. They emit no watermarks either,
and without \`idleness\` every event-time window downstream waits for them forever. Cap the parallelism, or add
\`idleness\`, after which the idle subtasks are only info. Partitions that divide unevenly over the readers are info too,
while the difference is 10% or more.`,
  example: `config { parallelism.default: 8 }

source orders (kafka, partitions: 4)
  |> keyBy(customer)
  |> window total (tumbling, size: 1m)
  |> sink out (discard)`,

  *check(context) {
    let stalls: Stalls[] | undefined;
    for (const vertex of context.plan.jobGraph.vertices) {
      const { head, parallelism } = vertex;
      const { partitions } = stepOf(context.program, head.transformation).options;
      if (typeof partitions !== 'number' || vertex.parallelismSetBy === 'adaptiveBound') continue;
      const span = spanOf(context.program, head, 'partitions');
      const least = Math.floor(partitions / parallelism);
      if (!least) yield { ...ofIdle(context, vertex, partitions, (stalls ??= findStalls(context))[head.index]!), span };
      else if (partitions % parallelism && least <= NOTICEABLE)
        yield {
          severity: 'info',
          message: `${sentence(nameOf(head.operator))} has ${grouped(partitions)} partitions for ${grouped(parallelism)} subtasks, so some read ${least + 1} and others ${least}, and the former fall behind first. Use a parallelism that divides ${grouped(partitions)}.`,
          span,
          fixes: () =>
            rescaleTask(
              context,
              vertex,
              nearestParallelisms(parallelism, partitions, (other) => partitions % other === 0),
            ),
        };
    }
  },
};
