/** Models `StreamingJobGraphGenerator.isChainable`, keeping every condition that fails. Chained sources (SQL only) are left out. */
import { setting } from '../job/configOptions.ts';
import type { Job } from '../job/job.ts';
import type { StreamEdge, StreamGraph, StreamNode } from './streamGraph.ts';

export type ChainBreak =
  /** An exchange other than `forward` is written. */
  | 'exchange'
  /** The ends differ in parallelism. */
  | 'parallelism'
  /** The target has other edges: a union or a second input. */
  | 'severalInputs'
  | 'blocking'
  | 'slotSharingGroup'
  | 'targetIsHead'
  | 'targetNeverChains'
  | 'sourceNeverChains'
  | 'maxParallelism'
  | 'legacySource'
  | 'chainingDisabled';

export interface Chaining {
  /** By edge: why it does not chain. Empty when it does. */
  breaks: ChainBreak[][];
  /** By node: the first operator of its chain. */
  headOf: StreamNode[];
}

function breaksOf(job: Job, edge: StreamEdge, head: StreamNode): ChainBreak[] {
  const { source, target } = edge;
  const breaks: ChainBreak[] = [];
  if (edge.partition !== undefined && edge.partitioner !== 'FORWARD') breaks.push('exchange');
  if (source.parallelism !== target.parallelism) breaks.push('parallelism');
  if (target.inEdges.length > 1) breaks.push('severalInputs');
  if (edge.exchange === 'blocking') breaks.push('blocking');
  if (source.slotSharingGroup !== target.slotSharingGroup) breaks.push('slotSharingGroup');
  if (target.operator.chaining === 'head') breaks.push('targetIsHead');
  if (target.operator.chaining === 'never') breaks.push('targetNeverChains');
  if (source.operator.chaining === 'never') breaks.push('sourceNeverChains');
  if (
    source.maxParallelism !== target.maxParallelism &&
    !setting(job.config, 'pipeline.operator-chaining.chain-operators-with-different-max-parallelism')
  )
    breaks.push('maxParallelism');
  if (target.operator.yields && head.operator.legacySource) breaks.push('legacySource');
  if (!setting(job.config, 'pipeline.operator-chaining.enabled')) breaks.push('chainingDisabled');
  return breaks;
}

export function decideChaining(job: Job, graph: StreamGraph): Chaining {
  const headOf = [...graph.nodes];
  // Edges come in their targets' order, so a source's own chain is settled before its edges are.
  const breaks = graph.edges.map((edge) => {
    const head = headOf[edge.source.index]!;
    const found = breaksOf(job, edge, head);
    if (!found.length) headOf[edge.target.index] = head;
    return found;
  });
  return { breaks, headOf };
}

export function isChained(chaining: Chaining, edge: StreamEdge): boolean {
  return chaining.breaks[edge.index]!.length === 0;
}

/** Every reason why the edge does not chain; empty when it does. */
export function breaksAt({ breaks }: Chaining, edge: StreamEdge): readonly ChainBreak[] {
  return breaks[edge.index]!;
}
