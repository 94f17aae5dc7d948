/** Models `RestartPipelinedRegionFailoverStrategy`, with the results that `RegionPartitionGroupReleaseStrategy` has dropped. */
import { setting } from '../../job/configOptions.ts';
import { consumersOf, locate, producersOf, type IndexRange } from '../executionGraph.ts';
import { Groups } from '../groups.ts';
import type { IntermediateDataSet, JobEdge, JobVertex } from '../jobGraph.ts';
import { NOWHERE } from '../placement.ts';
import type { Plan } from '../plan.ts';
import type { ExecutionState } from './events.ts';

/**
 * How a restart crosses an edge: both ends run together, the consumer read what is now written again, the
 * producer's result is gone, or the producer has yet to write it, which Flink treats alike.
 */
export type Spread = { edge: JobEdge; reason: 'pipelined' | 'consumer' | 'lostResult' | 'unmadeResult' };

export interface RestartSet {
  /** Subtasks, ascending. */
  restarts: number[];
  /** Those that had finished, and run again because their result is needed and gone. */
  recomputed: number[];
  spread: Spread[];
}

/** The job at the moment of the failure, by subtask. */
export interface Snapshot {
  states: readonly ExecutionState[];
  taskManagerOf: Int32Array;
  /** It ran before the failure, so it has written at least part of its results. */
  hasRun(subtask: number): boolean;
  lostTaskManager?: number;
}

/** Whether everything that reads a producer's part of a result has finished, so that Flink has dropped it. */
function releaseCheck({ regions, executionGraph }: Plan, { states }: Snapshot) {
  const isBusy = new Uint8Array(regions.count);
  regions.regionOf.forEach((region, subtask) => (isBusy[region] ||= Number(states[subtask] !== 'FINISHED')));
  const busyBefore = new Int32Array(states.length + 1);
  regions.regionOf.forEach((region, subtask) => (busyBefore[subtask + 1] = busyBefore[subtask]! + isBusy[region]!));
  return (result: IntermediateDataSet, producer: number) =>
    result.consumers.every((edge) => {
      const first = executionGraph.firstSubtask[edge.target.index]!;
      const { start, end } = consumersOf(edge, producer);
      return busyBefore[first + start] === busyBefore[first + end];
    });
}

export function findRestartSet(plan: Plan, failed: number[], snapshot: Snapshot): RestartSet {
  const { states, taskManagerOf, hasRun, lostTaskManager } = snapshot;
  const { regionOf, count } = plan.regions;
  const isReleased = releaseCheck(plan, snapshot);
  const selective = setting(plan.job.config, 'execution.batch-shuffle-mode') === 'ALL_EXCHANGES_HYBRID_SELECTIVE';
  // Flink keeps all of a hybrid result that is broadcast or shared, whatever the mode.
  const isReadOnce = ({ result, partitioner }: JobEdge) =>
    selective && result.type === 'hybrid' && partitioner !== 'BROADCAST' && result.consumers.length === 1;
  const isGone = (edge: JobEdge, subtask: number, index: number) =>
    taskManagerOf[subtask] === NOWHERE ||
    taskManagerOf[subtask] === lostTaskManager ||
    isReadOnce(edge) ||
    isReleased(edge.result, index);

  const regions = new Set(failed.map((subtask) => regionOf[subtask]!));
  const recomputed = new Set<number>();
  const spread = new Map<JobEdge, Spread['reason']>();
  const reach = (subtask: number, edge: JobEdge, reason: Spread['reason']) => {
    if (reason === 'lostResult' && states[subtask] === 'FINISHED') recomputed.add(subtask);
    if (regions.has(regionOf[subtask]!)) return;
    regions.add(regionOf[subtask]!);
    const isExplained = spread.has(edge) && spread.get(edge) !== 'unmadeResult';
    if (states[subtask] !== 'CREATED' && !isExplained) spread.set(edge, reason);
  };

  // Flink finds these only when a consumer tries to read them, and then fails over once more.
  if (lostTaskManager !== undefined)
    taskManagerOf.forEach((taskManager, subtask) => {
      if (taskManager !== lostTaskManager || states[subtask] !== 'FINISHED') return;
      const { vertex, index } = locate(plan, subtask);
      for (const result of vertex.results)
        if (result.type !== 'pipelined' && !isReleased(result, index))
          reach(subtask, result.consumers[0]!, 'lostResult');
    });

  const members = new Groups(regionOf, count);
  const [seenAsInput, seenAsOutput] = [new Set<JobEdge>(), new Set<JobEdge>()];
  const isNew = (seen: Set<JobEdge>, edge: JobEdge) => edge.pointwise || (!seen.has(edge) && seen.add(edge));
  const forEachOf = (vertex: JobVertex, { start, end }: IndexRange, visit: (subtask: number, at: number) => void) => {
    for (let at = start; at < end; at++) visit(plan.executionGraph.firstSubtask[vertex.index]! + at, at);
  };
  for (const region of regions)
    for (const member of members.of(region)) {
      const { vertex, index } = locate(plan, member);
      for (const edge of vertex.inputs) {
        if (edge.result.type === 'pipelined') spread.set(edge, 'pipelined');
        else if (isNew(seenAsInput, edge))
          forEachOf(edge.source, producersOf(edge, index), (producer, at) => {
            if (isGone(edge, producer, at)) reach(producer, edge, hasRun(producer) ? 'lostResult' : 'unmadeResult');
          });
      }
      for (const { type, consumers } of vertex.results)
        for (const edge of consumers)
          if (type !== 'pipelined' && isNew(seenAsOutput, edge))
            forEachOf(edge.target, consumersOf(edge, index), (consumer) => {
              // The adaptive batch scheduler creates a task's subtasks only once their inputs are there.
              if (!plan.streamGraph.adaptive || states[consumer] !== 'CREATED') reach(consumer, edge, 'consumer');
            });
    }

  const restarts = Array.from(states.keys()).filter((at) => regions.has(regionOf[at]!) && states[at] !== 'CREATED');
  const restarted = new Set(restarts.map((subtask) => locate(plan, subtask).vertex));
  return {
    restarts,
    recomputed: [...recomputed].sort((a, b) => a - b),
    spread: [...spread].flatMap(([edge, reason]) => (restarted.has(edge.source) ? [{ edge, reason }] : [])),
  };
}
