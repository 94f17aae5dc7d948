/** The fixes for a source whose subtasks do not all have the same to read. */
import type { Proposal } from '../findings/finding.ts';
import type { Planned } from '../findings/rule.ts';
import { taskOf } from '../flink/plan.ts';
import { dividesEvenly, parallelismWithoutIdle, type KnownReaders, type Readers } from '../flink/sourceReaders.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { count } from '../text/wording.ts';
import { addExchange, findChangelogs } from './exchanges.ts';
import { setValues } from './operators.ts';
import { nearestParallelisms, rescaleTask } from './parallelism.ts';

/** The highest parallelism that Flink allows. */
const MOST_SUBTASKS = 32768;

/** Narrows the source alone, and spreads its records over the next operator, which keeps its parallelism. */
function capAlone(context: Planned, source: StreamNode, parallelism: number): Proposal[] {
  const [edge, ...others] = source.outEdges;
  if (!edge || others.length || edge.partition !== undefined || edge.target.inEdges.length > 1) return [];
  if (edge.partitioner !== 'FORWARD' || edge.target.parallelismOrigin === 'input') return [];
  if (taskOf(context.plan, source).parallelismSetBy || findChangelogs(context).has(source)) return [];
  const rebalance = addExchange(edge, 'REBALANCE');
  if (!rebalance) return [];
  const title = `Set the parallelism of ${source.operator.handle} to ${parallelism}, then rebalance`;
  return [{ title, changes: [setValues(source.operator, { parallelism }), rebalance] }];
}

export function dropIdleReaders(context: Planned, source: StreamNode, readers: Readers): Proposal[] {
  const task = taskOf(context.plan, source);
  const cap = parallelismWithoutIdle(readers, task.parallelism);
  return cap ? [...capAlone(context, source, cap), ...rescaleTask(task, [cap])] : [];
}

export function evenOutReaders({ plan }: Planned, source: StreamNode, readers: KnownReaders): Proposal[] {
  const task = taskOf(plan, source);
  const most = Math.min(readers.partitions, MOST_SUBTASKS);
  const isEven = (parallelism: number) => dividesEvenly(readers, parallelism);
  return rescaleTask(task, nearestParallelisms(task.parallelism, most, isEven));
}

/** Where one number stands for several topics, proposes that each has the same share of it. */
export function splitByTopic({ operator: { call } }: StreamNode, readers: Readers): Proposal[] {
  if (readers.type !== 'total' || !readers.topics || readers.partitions % readers.topics.length) return [];
  const partitions = readers.partitions / readers.topics.length;
  const topics = readers.topics.map((topic) => ({ topic, partitions }));
  const title = `Write that each topic has ${count(partitions, 'partition')}`;
  return [{ title, changes: [{ type: 'partitions', call, topics }] }];
}
