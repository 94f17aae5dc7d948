/** What is known about operator ids. An import sees only those of chain heads, and not whether a uid made them. */
import { generateOperatorIds } from '../flink/operatorIds.ts';
import type { Plan } from '../flink/plan.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import type { Pairing } from './counterparts.ts';
import { showsUids } from './sight.ts';

/** All by node. */
export interface Ids {
  /** From the file's own uids and shape. */
  generated: string[];
  /** The id in the real job, where the file tells it. */
  known: (string | undefined)[];
  /** A real id came out as generated. An id mixes in those upstream, so they are then generated too. */
  proven: Uint8Array;
  /** Some real ids do not follow from the file. */
  hasGaps: boolean;
}

const cache = new WeakMap<Plan, Ids>();

function findIds({ job, streamGraph, jobGraph }: Plan): Ids {
  const { nodes } = streamGraph;
  const hasSeenIds = nodes.some(({ operator }) => operator.id !== undefined);
  const generated = hasSeenIds ? generateOperatorIds(streamGraph, jobGraph.chaining) : jobGraph.operatorIds;
  const proven = new Uint8Array(nodes.length);
  for (const { index, operator, outEdges } of hasSeenIds ? nodes.toReversed() : []) {
    const isProven = operator.id === generated[index] || outEdges.some(({ target }) => proven[target.index]);
    if (isProven && operator.uid === undefined) proven[index] = 1;
  }
  const known = nodes.map(({ index, operator }) =>
    operator.uid === undefined
      ? (operator.id ?? (!showsUids(job) && !proven[index] ? undefined : generated[index]))
      : generated[index],
  );
  return { generated, known, proven, hasGaps: hasSeenIds || !showsUids(job) };
}

export function readIds(plan: Plan): Ids {
  if (!cache.has(plan)) cache.set(plan, findIds(plan));
  return cache.get(plan)!;
}

/** Nothing that a generated id depends on differs. */
function hasSameShape({ old, next, oldOf }: Pairing): boolean {
  const isSame = (node: StreamNode, before = oldOf[node.index]) =>
    before !== undefined &&
    next.ids.generated[node.index] === old.ids.generated[before.index] &&
    node.inEdges.length === before.inEdges.length &&
    node.inEdges.every((edge, index) => oldOf[edge.source.index] === before.inEdges[index]!.source);
  return old.nodes.length === next.nodes.length && next.nodes.every((node) => isSame(node));
}

/** An import cannot tell a `rebalance` that the program asked for from one that goes once the parallelisms are equal. */
function chainsAcrossRebalance({ next, oldOf }: Pairing): boolean {
  return next.nodes.some((node) => {
    const edge = oldOf[node.index]?.inEdges[0];
    const isChained = next.plan.jobGraph.chaining.headOf[node.index] !== node;
    return isChained && edge?.partitioner === 'REBALANCE' && edge.partition === undefined;
  });
}

/** Whatever the old operator's id is, the new one has it too. */
export const SAME_AS_BEFORE = 'same';

/** By node of the new job. An `id` in a file is what was seen before its edits, so it counts only if it outlasts them. */
export function idsAfterEdits(pairing: Pairing, mayBeEdited: boolean): (string | undefined)[] {
  const { old, next, oldOf, isSameImport } = pairing;
  if (!mayBeEdited || !next.ids.hasGaps) return next.ids.known;
  const isSameShape = hasSameShape(pairing);
  const followsEdits = isSameImport && !chainsAcrossRebalance(pairing);
  const isAllProven = old.nodes.every(({ index, operator }) => operator.id === undefined || old.ids.proven[index]);

  return next.nodes.map(({ index, operator }) => {
    const [known, generated, before] = [next.ids.known[index], next.ids.generated[index], oldOf[index]];
    const oldId = before && old.ids.known[before.index];
    if (operator.uid !== undefined || (operator.id !== undefined && operator.id !== oldId)) return known;
    if (isSameShape) return known ?? (isSameImport && before!.operator.id === undefined ? SAME_AS_BEFORE : undefined);
    if (!isSameImport) return next.ids.proven[index] ? known : undefined;
    if (!followsEdits) return undefined;
    if (!before) return isAllProven ? generated : undefined;
    const isKept = generated === old.ids.generated[before.index];
    if (old.ids.proven[before.index]) return isAllProven || !isKept ? generated : undefined;
    // It has a uid, or the generated id. Neither has changed.
    return isAllProven && isKept ? SAME_AS_BEFORE : undefined;
  });
}
