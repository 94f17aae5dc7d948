/**
 * Which ids the new job would have in Flink. An `id` on an operator is what Flink reported before the job was edited, so
 * it counts only where the edits cannot have changed it.
 */
import type { StreamNode } from '../../flink/streamGraph.ts';
import { taskOf } from '../reading/operators.ts';
import { hasSameInputs, type Pairing } from './pairing.ts';

/** Whatever the counterpart's id is, the operator has it too. */
export const SAME_AS_BEFORE = Symbol('same as before');

/** Unset where it cannot be told. */
export type NewId = string | typeof SAME_AS_BEFORE | undefined;

/** Nothing that a generated id depends on differs. */
function hasSameShape(pairing: Pairing): boolean {
  const { old, next } = pairing;
  const isSame = (node: StreamNode) => {
    const before = next.counterparts.get(node);
    return before && next.ids.generated(node) === old.ids.generated(before) && hasSameInputs(pairing, before, node);
  };
  return old.nodes.length === next.nodes.length && next.nodes.every(isSame);
}

/**
 * An edit made two parallelisms equal, and the model now chains across what was a rebalance. Flink does so only if it
 * had added that rebalance itself, and a plan does not show whether the program asked for it.
 */
function chainsAcrossRebalance({ next }: Pairing): boolean {
  return next.nodes.some((node) => {
    const edge = next.counterparts.get(node)?.inEdges[0];
    return taskOf(next, node).head !== node && edge?.partitioner === 'REBALANCE' && edge.partition === undefined;
  });
}

export function idsAfterEdits(pairing: Pairing): (node: StreamNode) => NewId {
  const { old, next, isEditedCopy, mayHaveStaleIds } = pairing;
  if (!mayHaveStaleIds || !next.ids.hasGaps) return next.ids.known;
  const isSameShape = hasSameShape(pairing);
  const areChainsInDoubt = chainsAcrossRebalance(pairing);
  const isAllProven = old.nodes.every((node) => node.operator.id === undefined || old.ids.proven.has(node));

  return (node) => {
    const { uid, id } = node.operator;
    const [known, generated, before] = [next.ids.known(node), next.ids.generated(node), next.counterparts.get(node)];
    const isNewlySeen = id !== undefined && id !== (before && old.ids.known(before));
    if (uid !== undefined || isNewlySeen) return known;
    if (isSameShape) return known ?? (isEditedCopy && before?.operator.id === undefined ? SAME_AS_BEFORE : undefined);
    if (!isEditedCopy) return next.ids.proven.has(node) ? known : undefined;
    if (areChainsInDoubt) return undefined;
    if (!before) return isAllProven ? generated : undefined;
    const isKept = generated === old.ids.generated(before);
    if (old.ids.proven.has(before)) return isAllProven || !isKept ? generated : undefined;
    // It has either a hidden uid or the generated id, and the edits changed neither.
    return isAllProven && isKept ? SAME_AS_BEFORE : undefined;
  };
}
