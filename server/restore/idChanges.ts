/** Traces a changed operator id back to the edit that changed it. */
import { explainBreak } from '../explain/chains.ts';
import { isChained } from '../flink/chaining.ts';
import type { StreamEdge, StreamNode } from '../flink/streamGraph.ts';
import type { Parameter } from '../job/implementation.ts';
import type { Aspect } from '../job/subject.ts';
import { named, type Pairing, type Side } from './counterparts.ts';

/** Where to point in the new file: at an operator's option if it is written there, else at the operator. */
export interface Place {
  node: StreamNode;
  option?: Aspect | Parameter;
}

export interface Edit extends Place {
  /** A gerund, such as "adding `parse`". */
  doing: string;
  /** What it did on the way, such as "unchained it". */
  effect?: string;
}

export const possessive = (node: StreamNode, what: string) =>
  named(node).startsWith('`') ? `${named(node)}'s ${what}` : `the ${what} of ${named(node)}`;

const standIns = new WeakMap<Pairing['nextOf'], StreamNode[]>();

/** The operator of the new job that stands nearest to where a removed one was: after it if possible, else before. */
export function standIn({ old, next, nextOf }: Pairing, removed: StreamNode): StreamNode {
  if (!standIns.has(nextOf)) {
    const nearest = [...nextOf];
    for (const { index, outEdges } of old.nodes.toReversed())
      nearest[index] ??= nearest[outEdges[0]?.target.index ?? -1];
    for (const { index, inEdges } of old.nodes)
      nearest[index] ??= nearest[inEdges[0]?.source.index ?? -1] ?? next.nodes[0];
    standIns.set(nextOf, nearest as StreamNode[]);
  }
  return standIns.get(nextOf)![removed.index]!;
}

const adding = (node: StreamNode): Edit => ({ node, doing: `adding ${named(node)}` });

const removing = (pairing: Pairing, node: StreamNode): Edit => ({
  node: standIn(pairing, node),
  doing: `removing ${named(node)}`,
});

function ofUid(node: StreamNode, before: StreamNode): Edit | undefined {
  const [uid, oldUid] = [node.operator.uid, before.operator.uid];
  if (uid === oldUid) return undefined;
  const doing =
    oldUid === undefined
      ? `giving ${named(node)} a uid`
      : `${uid === undefined ? 'removing' : 'changing'} ${possessive(node, 'uid')}`;
  return { node, option: 'uid', doing };
}

function ofInputs(pairing: Pairing, node: StreamNode, before: StreamNode): Edit | undefined {
  const { oldOf, nextOf } = pairing;
  const added = node.inEdges.find(({ source }) => !oldOf[source.index]);
  if (added) return adding(added.source);
  const removed = before.inEdges.find(({ source }) => !nextOf[source.index]);
  if (removed) return removing(pairing, removed.source);
  const isSame =
    node.inEdges.length === before.inEdges.length &&
    node.inEdges.every(({ source }, index) => oldOf[source.index] === before.inEdges[index]!.source);
  return isSame ? undefined : { node, doing: `changing what ${named(node)} reads` };
}

/** Why an edge that both jobs have chains in only one of them. */
function ofChaining({ old, next }: Pairing, edge: StreamEdge, before: StreamEdge): Edit {
  const chainsNow = isChained(next.plan.jobGraph.chaining, edge);
  const [side, broken] = chainsNow ? [old, before] : [next, edge];
  const reason = side.plan.jobGraph.chaining.breaks[broken.index]![0]!;
  const verb = chainsNow ? 'chained' : 'unchained';
  if (reason === 'parallelism') {
    const node = edge.target.parallelism === before.target.parallelism ? edge.source : edge.target;
    return { node, option: 'parallelism', doing: `changing ${possessive(node, 'parallelism')}`, effect: `${verb} it` };
  }
  const node = reason === 'sourceNeverChains' ? edge.source : edge.target;
  const option = reason === 'slotSharingGroup' || reason === 'maxParallelism' ? reason : 'chaining';
  const doing = chainsNow
    ? `chaining ${named(edge.target)} to ${named(edge.source)}`
    : `unchaining ${named(edge.target)} (${explainBreak(reason, edge, next.plan.job.words)})`;
  return { node, option, doing };
}

function ofOutputs(pairing: Pairing, node: StreamNode, before: StreamNode): Edit | undefined {
  const { old, next, oldOf, nextOf } = pairing;
  const chained = (side: Side, from: StreamNode) =>
    from.outEdges.filter((edge) => isChained(side.plan.jobGraph.chaining, edge));
  const [now, then] = [chained(next, node), chained(old, before)];
  if (now.length === then.length) return undefined;
  for (const edge of node.outEdges) {
    const former = oldOf[edge.target.index]?.inEdges.find(({ source }) => source === before);
    const flipped =
      former && isChained(old.plan.jobGraph.chaining, former) !== isChained(next.plan.jobGraph.chaining, edge);
    if (flipped) return ofChaining(pairing, edge, former);
  }
  const added = node.outEdges.find(({ target }) => !oldOf[target.index]);
  if (added) return adding(added.target);
  const removed = before.outEdges.find(({ target }) => !nextOf[target.index]);
  return removed ? removing(pairing, removed.target) : { node, doing: `changing what reads ${named(node)}` };
}

function depthsOf(nodes: StreamNode[]): number[] {
  const depths: number[] = [];
  for (const { inEdges } of nodes)
    depths.push(inEdges.reduce((most, { source }) => Math.max(most, depths[source.index]! + 1), 0));
  return depths;
}

/** Flink numbers operators breadth first, so the edit nearest to the sources shifts those that come after it. */
function ofPositions(pairing: Pairing): Edit | undefined {
  const { old, next, oldOf, nextOf } = pairing;
  const [depths, oldDepths] = [depthsOf(next.nodes), depthsOf(old.nodes)];
  let first: { depth: number; edit: () => Edit } | undefined;
  const consider = (depth: number, edit: () => Edit) => depth < (first?.depth ?? Infinity) && (first = { depth, edit });
  for (const node of next.nodes) {
    const before = oldOf[node.index];
    if (!before) consider(depths[node.index]!, () => adding(node));
    // An operator with a uid is numbered without waiting for all its inputs.
    else if (node.inEdges.length > 1 && ofUid(node, before)) consider(depths[node.index]!, () => ofUid(node, before)!);
  }
  for (const node of old.nodes)
    if (!nextOf[node.index]) consider(oldDepths[node.index]!, () => removing(pairing, node));
  return first?.edit();
}

/** By node of the new job. Unset where the file gives the same id as before. */
export function traceIdChanges(pairing: Pairing): (Edit | undefined)[] {
  const { old, next, oldOf } = pairing;
  const edits: (Edit | undefined)[] = [];
  let shift: Edit | undefined;
  for (const node of next.nodes) {
    const before = oldOf[node.index];
    if (!before || next.ids.generated[node.index] === old.ids.generated[before.index]) edits.push(undefined);
    else
      edits.push(
        ofUid(node, before) ??
          ofInputs(pairing, node, before) ??
          node.inEdges.map(({ source }) => edits[source.index]).find(Boolean) ??
          ofOutputs(pairing, node, before) ??
          (shift ??= ofPositions(pairing) ?? { node, doing: 'changing the order of the steps' }),
      );
  }
  return edits;
}
