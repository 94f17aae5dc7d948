/** Which operator of the new job its author would call the same as one of the old. Flink itself goes by ids alone. */
import type { StreamEdge, StreamNode } from '../flink/streamGraph.ts';
import type { ExchangeImplementation, KeySelector, OperatorImplementation } from '../job/implementation.ts';
import type { Planned } from '../flink/feasibility/planned.ts';
import { nameOf } from '../text/wording.ts';
import { readIds, type Ids } from './ids.ts';
import { javaReaders, type JavaReader, type OwnJava } from './javaMeaning.ts';
import { showsCode, showsState, showsUids } from './sight.ts';

export interface Side extends Planned {
  nodes: StreamNode[];
  ids: Ids;
  java: JavaReader;
}

export interface Pairing {
  old: Side;
  next: Side;
  /** The new side is the old import with edits, so what the import could not see is the same in both. */
  isSameImport: boolean;
  /** So it is, or it looks like an edited copy of an import of a jar that has no `observedState`. */
  isSameProgram: boolean;
  /** By node of the new job, and by node of the old one. */
  oldOf: (StreamNode | undefined)[];
  nextOf: (StreamNode | undefined)[];
  /** Those of the new job whose counterpart may as well be that of an added one. */
  twins: Set<StreamNode>;
}

export const named = ({ operator }: StreamNode) => nameOf(operator);

export const implementationOf = ({ operator }: StreamNode): OperatorImplementation => operator.implementation ?? {};

export function exchangeOf({ job }: Planned, { partition }: StreamEdge): ExchangeImplementation {
  const exchange = partition === undefined ? undefined : job.transformations[partition];
  return (exchange?.type === 'partition' && exchange.implementation) || {};
}

export const keySelectorsOf = (side: Planned, { inEdges }: StreamNode): KeySelector[] =>
  inEdges.flatMap((edge) => (edge.partitioner === 'HASH' && exchangeOf(side, edge).keys) || []);

export const vertexIn = ({ plan }: Side, node: StreamNode) => plan.jobGraph.vertexOf[node.index]!;

function describeKey({ fields, body, type }: KeySelector): string {
  const selector = fields.join(', ') || body?.trim().replace(/\s+/g, ' ') || '';
  return type ? `${selector} (${type})` : selector;
}

/** The fields or else the Java of each `keyBy` before the operator, as far as they are written. */
export function keyOf(side: Side, node: StreamNode): string {
  const keys = keySelectorsOf(side, node).map(describeKey);
  return [...new Set(keys)].filter(Boolean).join('; ');
}

type Key = (node: StreamNode, side: Side) => string | undefined;

const both = (a: string | undefined, b: string) => a && `${b} ${a}`;

function contents(node: StreamNode, side: Side): string {
  const { variant, arguments: given, body } = implementationOf(node);
  return [
    node.operator.name,
    variant,
    given?.topic?.value,
    given?.path?.value,
    side.java(body),
    keyOf(side, node),
  ].join('\n');
}

function surroundings(node: StreamNode, side: Side): string {
  const neighbours = [...node.inEdges.map((edge) => edge.source), ...node.outEdges.map((edge) => edge.target)];
  return [contents(node, side), ...neighbours.map(({ operator }) => operator.name)].join('\n');
}

/** Import numbers equal names in order, so those of two imports say nothing about each other. */
function ownName({ old, next, isSameImport }: Pairing, node: StreamNode): string | undefined {
  const isNumbered = !isSameImport && !(showsCode(old.job) && showsCode(next.job));
  return isNumbered ? undefined : implementationOf(node).name;
}

/** Operators of the new job that nothing but their place tells from one that was added. */
function findTwins(pairing: Pairing): Set<StreamNode> {
  const { next, oldOf } = pairing;
  const nameless = next.nodes.filter(
    (node) => node.operator.stateful && node.operator.uid === undefined && !ownName(pairing, node),
  );
  const added = new Set(nameless.filter(({ index }) => !oldOf[index]).map((node) => contents(node, next)));
  return new Set(added.size ? nameless.filter((node) => added.has(contents(node, next))) : []);
}

/** From the surest sign to the weakest. */
function keysFor(pairing: Pairing): Key[] {
  const { old, isSameImport } = pairing;
  const name: Key = (node) => ownName(pairing, node);
  const holdsState = ({ operator }: StreamNode) => operator.stateful !== false;
  return [
    (node, side) => both(name(node, side), node.operator.kind),
    ({ operator }) => operator.uid,
    name,
    ({ operator }) => (isSameImport ? operator.id : undefined),
    (node, side) => (side === old ? old.ids.known[node.index] : node.operator.uidHash),
    ({ operator }) => operator.name,
    contents,
    surroundings,
    (node, side) => both(side.ids.known[node.index], node.operator.kind),
    (node, side) => (holdsState(node) ? side.ids.known[node.index] : undefined),
    (node, side) => (!showsUids(side.job) ? both(side.ids.generated[node.index], node.operator.name) : undefined),
  ];
}

function groupBy(side: Side, partners: (StreamNode | undefined)[], key: Key): Map<string, StreamNode[]> {
  const groups = new Map<string, StreamNode[]>();
  for (const node of side.nodes) {
    const value = partners[node.index] ? undefined : key(node, side);
    if (value === undefined) continue;
    // One step can make several operators.
    const { role } = node.operator;
    const full = role === 'committer' || role === 'tagger' || role === 'source' ? `${role} ${value}` : ` ${value}`;
    if (groups.has(full)) groups.get(full)!.push(node);
    else groups.set(full, [node]);
  }
  return groups;
}

function pairBy(pairing: Pairing, key: Key, inOrder: boolean): void {
  const { old, next, oldOf, nextOf } = pairing;
  const olds = groupBy(old, nextOf, key);
  if (!olds.size) return;
  for (const [value, nodes] of groupBy(next, oldOf, key)) {
    const others = olds.get(value) ?? [];
    if (!inOrder && (nodes.length > 1 || others.length > 1)) continue;
    nodes.slice(0, others.length).forEach((node, index) => {
      oldOf[node.index] = others[index];
      nextOf[others[index]!.index] = node;
    });
  }
}

const sideOf = (planned: Planned, java: JavaReader): Side => ({
  ...planned,
  java,
  nodes: planned.plan.streamGraph.nodes,
  ids: readIds(planned.plan),
});

const isJarWithoutForms = (side: Side) =>
  !showsCode(side.job) &&
  showsState(side.job) &&
  side.nodes.some(({ operator }) => operator.stateful) &&
  side.nodes.every((node) => !implementationOf(node).observedState);

/** Such an import has no id to be known by. Another one differs in its name, or in what only an import writes. */
function isCopyOfJar(old: Side, next: Side): boolean {
  if (old.job.name !== next.job.name || !isJarWithoutForms(old) || !isJarWithoutForms(next)) return false;
  const hasOwn = (side: Side, other: Side, of: (side: Side) => (string | undefined)[]) => {
    const others = new Set(of(other));
    return of(side).some((text) => text !== undefined && !others.has(text));
  };
  // The comments of an import hold what its query's operators do.
  const comments = ({ job }: Side) => job.implementation?.remarks ?? [];
  const isReworded = hasOwn(old, next, comments) && hasOwn(next, old, comments);
  return !isReworded && !hasOwn(next, old, ({ nodes }) => nodes.map(({ operator }) => operator.id));
}

export function pairOperators(
  before: Planned,
  after: Planned,
  mayBeEdited: boolean,
  ownJava?: OwnJava,
  isEditOfOld = false,
): Pairing {
  const [oldJava, java] = javaReaders(before, after, ownJava);
  const [old, next] = [sideOf(before, oldJava), sideOf(after, java)];
  const jobId = before.job.jobId;
  const isSameImport = isEditOfOld || (mayBeEdited && jobId !== undefined && jobId === after.job.jobId);
  const pairing: Pairing = {
    old,
    next,
    isSameImport,
    isSameProgram: isSameImport || (mayBeEdited && isCopyOfJar(old, next)),
    oldOf: next.nodes.map(() => undefined),
    nextOf: old.nodes.map(() => undefined),
    twins: new Set(),
  };
  if (isEditOfOld) pairBy(pairing, ({ operator }) => operator.call, true);
  for (const key of keysFor(pairing)) pairBy(pairing, key, false);
  pairBy(pairing, ({ operator }) => operator.name, true);
  return { ...pairing, twins: findTwins(pairing) };
}
