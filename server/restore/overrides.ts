/** The line of configuration that gives a real job a file's parallelism, without a change to its code. */
import type { Plan } from '../flink/plan.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { VERSIONS } from '../job/versions.ts';
import type { Planned } from '../flink/feasibility/planned.ts';
import { grouped, listed, sentence } from '../text/wording.ts';
import { named } from './counterparts.ts';
import { verdictsOf, type CompareOptions } from './verdicts.ts';
import { isKnown } from '../job/origins.ts';
import { showsUids, showsUnsetMaxParallelism } from './sight.ts';

const OVERRIDES_KEY = 'pipeline.jobvertex-parallelism-overrides';

/** Either the line or the reason why none can do it. */
export type ParallelismOverrides = { line: string; notes: string[] } | { reason: string };

/** A task of the real job. */
interface RealTask {
  id: string | undefined;
  /** Its operators in the file. */
  nodes: StreamNode[];
  /** Unset where there is nothing to compare with. */
  parallelism?: number;
  maxParallelism?: number;
}

const runsAt = ({ jobGraph }: Plan, node: StreamNode) => jobGraph.vertexOf[node.index]!.parallelism;

function whyNot(plan: Plan, { id, nodes, maxParallelism = Infinity }: RealTask): string | undefined {
  const head = nodes[0]!;
  const wanted = runsAt(plan, head);
  const other = nodes.find((node) => runsAt(plan, node) !== wanted);
  const fixed = nodes.find(({ operator }) => operator.nonParallel);
  if (id === undefined)
    return 'An execution plan has no task ids, and the line goes by them. Import the job from its cluster.';
  if (other)
    return `${sentence(named(head))} has parallelism ${grouped(wanted)} and ${named(other)} has ${grouped(runsAt(plan, other))}, but in the real job they are one task, which the line cannot split. Give ${listed(nodes.map(named))} one parallelism, or change the code.`;
  if (fixed && wanted > 1) return `${sentence(named(fixed))} cannot run in parallel.`;
  return wanted > maxParallelism
    ? `The task of ${named(head)} has max parallelism ${grouped(maxParallelism)} in the real job, and the line cannot raise that.`
    : undefined;
}

const IGNORED_IN_2 =
  'Flink 2.0 to 2.2 ignore this key for a job that is submitted as a stream graph, as a jar is (FLINK-38770). There, change the code.';

function lineFor({ plan }: Planned, tasks: RealTask[], notes: string[]): ParallelismOverrides | undefined {
  const isChanged = ({ nodes, parallelism }: RealTask) => nodes.some((node) => runsAt(plan, node) !== parallelism);
  if (!tasks.some(isChanged)) return undefined;
  if (/^1\.(?:\d|1[0-6])(?!\d)/.test(plan.job.release ?? ''))
    return { reason: `Flink has \`${OVERRIDES_KEY}\` only since 1.17.` };
  const included = tasks.filter((task) => isChanged(task) || plan.job.config[OVERRIDES_KEY]?.[task.id ?? '']);
  const reason = included.map((task) => whyNot(plan, task)).find(Boolean);
  if (reason) return { reason };

  const isUnseen =
    !showsUnsetMaxParallelism(plan.job) && included.some(({ maxParallelism }) => maxParallelism === undefined);
  return {
    line: `${OVERRIDES_KEY}: ${included.map(({ id, nodes }) => `${id}:${runsAt(plan, nodes[0]!)}`).join()}`,
    notes: [
      ...(VERSIONS[plan.job.version].submitsStreamGraph ? [IGNORED_IN_2] : []),
      ...notes,
      ...(isUnseen ? ['The import does not show max parallelism, which no task may exceed.'] : []),
    ],
  };
}

const KEEPS_IDS = 'It takes effect when the job is next submitted, and keeps its chains and ids.';

/** For the tasks whose parallelism differs between the two. Unset if there are none. */
export function overridesBetween(
  old: Planned,
  next: Planned,
  options?: CompareOptions,
): ParallelismOverrides | undefined {
  const { trial } = verdictsOf(old, next, options);
  const tasks = old.plan.jobGraph.vertices.flatMap((vertex): RealTask | [] => {
    const { head, parallelism, maxParallelism, maxParallelismOrigin } = vertex;
    const nodes = vertex.operators.flatMap(({ index }) => trial.nextOf[index] ?? []);
    const isSeen = maxParallelismOrigin !== 'derived' || showsUnsetMaxParallelism(old.job);
    const id = !isKnown(old.job.origins.ids) ? undefined : trial.old.ids.known[head.index];
    return nodes.length ? { id, nodes, parallelism, maxParallelism: isSeen ? maxParallelism : undefined } : [];
  });
  const isReshaped = trial.oldOf.includes(undefined) || trial.nextOf.includes(undefined);
  const stretchesForward = old.plan.jobGraph.edges.some(({ partitioner, source, target }) => {
    const [from, to] = [source, target].map(({ head }) => trial.nextOf[head.index]);
    return partitioner === 'FORWARD' && from && to && runsAt(next.plan, from) !== runsAt(next.plan, to);
  });
  return lineFor(next, tasks, [
    KEEPS_IDS,
    'If the job already has overrides, add these to them.',
    ...(stretchesForward ? ['A forward edge then joins two parallelisms, so its records may change order.'] : []),
    ...(isReshaped ? ['It changes only parallelism: the other changes need new code.'] : []),
  ]);
}

/** For every task of an imported job, when there is no earlier version to compare with. */
export function overridesOfImport(planned: Planned): ParallelismOverrides {
  const { job, streamGraph } = planned.plan;
  if (!isKnown(job.origins.ids) || showsUids(job))
    return {
      reason:
        "The line goes by the real job's task ids. Import the job from its cluster, or choose it as the baseline.",
    };
  const tasks: RealTask[] = [];
  const taskOf: (RealTask | undefined)[] = [];
  for (const node of streamGraph.nodes) {
    const { id, observedMaxParallelism } = node.operator;
    if (id) tasks.push({ id, nodes: [], maxParallelism: observedMaxParallelism ?? node.maxParallelism });
    taskOf.push(id ? tasks.at(-1) : taskOf[node.inEdges[0]?.source.index ?? -1]);
    taskOf.at(-1)?.nodes.push(node);
  }
  return lineFor(planned, tasks, [KEEPS_IDS]) ?? { reason: 'No step has an `id`, and the line goes by them.' };
}
