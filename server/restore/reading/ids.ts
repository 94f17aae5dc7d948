/** What is known of a job's operator ids. A plan shows at most those of chain heads, and not whether a uid made them. */
import { generateOperatorIds } from '../../flink/operatorIds.ts';
import type { Plan } from '../../flink/plan.ts';
import type { StreamNode } from '../../flink/streamGraph.ts';
import { showsUids } from './sight.ts';

export interface Ids {
  /** The id that Flink would generate from the uids and the shape that the job shows. */
  generated: (node: StreamNode) => string | undefined;
  /** The id in the real job, where it can be told. */
  known: (node: StreamNode) => string | undefined;
  /**
   * Operators that are shown to have no hidden uid, because an id that Flink reported equals the generated one. A
   * generated id mixes in the ids upstream, so one match proves it for every operator before it too.
   */
  proven: ReadonlySet<StreamNode>;
  /** Some real ids do not follow from what the job shows. */
  hasGaps: boolean;
}

export function readIds({ job, streamGraph, jobGraph }: Plan): Ids {
  const { nodes } = streamGraph;
  const hasSeenIds = nodes.some(({ operator }) => operator.id !== undefined);
  const generatedIds = hasSeenIds ? generateOperatorIds(streamGraph, jobGraph.chaining) : jobGraph.operatorIds;
  const generated = ({ index }: StreamNode) => generatedIds[index];
  const proven = new Set<StreamNode>();
  for (const node of hasSeenIds ? nodes.toReversed() : []) {
    const matches = node.operator.id === generated(node) || node.outEdges.some(({ target }) => proven.has(target));
    if (matches && node.operator.uid === undefined) proven.add(node);
  }
  const known = (node: StreamNode) => {
    const { uid, id } = node.operator;
    if (uid !== undefined) return generated(node);
    return id ?? (showsUids(job) || proven.has(node) ? generated(node) : undefined);
  };
  return { generated, known, proven, hasGaps: hasSeenIds || !showsUids(job) };
}
