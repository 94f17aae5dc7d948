/** Which operator of the new job its author would call the same as one of the old. Flink itself goes by ids alone. */
import { keyBysOf } from '../sources/sluice/compile/keys.ts';
import { stepOf, type StepCall } from '../sources/sluice/compile/program.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { isFromPlan } from '../job/job.ts';
import type { PlannedText } from '../sources/sluice/textRule.ts';
import { nameOf } from '../text/wording.ts';
import { readIds, type Ids } from './ids.ts';
import { javaReaders, type JavaReader, type OwnJava } from './javaMeaning.ts';

export interface Side extends PlannedText {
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

export const stepIn = ({ program }: Side, node: StreamNode): StepCall => stepOf(program, node.transformation);

export const vertexIn = ({ plan }: Side, node: StreamNode) => plan.jobGraph.vertexOf[node.index]!;

function describeKey({ fields, options, node }: StepCall): string {
  const selector = fields.join(', ') || node.java?.code.trim().replace(/\s+/g, ' ') || '';
  return options.keyType ? `${selector} (${options.keyType})` : selector;
}

/** The fields or else the Java of each `keyBy` before the operator, as far as they are written. */
export function keyOf({ program }: Side, node: StreamNode): string {
  if (!node.inEdges.some((edge) => edge.partitioner === 'HASH')) return '';
  const keys = node.inEdges.flatMap((edge) => keyBysOf(program, edge)).map(describeKey);
  return [...new Set(keys)].filter(Boolean).join('; ');
}

type Key = (node: StreamNode, side: Side) => string | undefined;

const both = (a: string | undefined, b: string) => a && `${b} ${a}`;

function contents(node: StreamNode, side: Side): string {
  const { variant, options, node: step } = stepIn(side, node);
  return [node.operator.name, variant, options.topic, options.path, side.java(step.java?.code), keyOf(side, node)].join(
    '\n',
  );
}

function surroundings(node: StreamNode, side: Side): string {
  const neighbours = [...node.inEdges.map((edge) => edge.source), ...node.outEdges.map((edge) => edge.target)];
  return [contents(node, side), ...neighbours.map(({ operator }) => operator.name)].join('\n');
}

/** Import numbers equal names in order, so those of two imports say nothing about each other. */
function ownName({ old, next, isSameImport }: Pairing, node: StreamNode, side: Side): string | undefined {
  const isNumbered = !isSameImport && (old.plan.job.imported || next.plan.job.imported);
  return isNumbered ? undefined : stepIn(side, node).node.name?.text;
}

/** Operators of the new job that nothing but their place tells from one that was added. */
function findTwins(pairing: Pairing): Set<StreamNode> {
  const { next, oldOf } = pairing;
  const nameless = next.nodes.filter(
    (node) => node.operator.stateful && node.operator.uid === undefined && !ownName(pairing, node, next),
  );
  const added = new Set(nameless.filter(({ index }) => !oldOf[index]).map((node) => contents(node, next)));
  return new Set(added.size ? nameless.filter((node) => added.has(contents(node, next))) : []);
}

/** From the surest sign to the weakest. */
function keysFor(pairing: Pairing): Key[] {
  const { old, isSameImport } = pairing;
  const name: Key = (node, side) => ownName(pairing, node, side);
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
    (node, side) => (isFromPlan(side.plan.job) ? both(side.ids.generated[node.index], node.operator.name) : undefined),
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

const sideOf = (planned: PlannedText, java: JavaReader): Side => ({
  ...planned,
  java,
  nodes: planned.plan.streamGraph.nodes,
  ids: readIds(planned.plan),
});

const isJarWithoutForms = (side: Side) =>
  side.plan.job.imported === 'jar' &&
  side.nodes.some(({ operator }) => operator.stateful) &&
  side.nodes.every((node) => !stepIn(side, node).options.observedState);

/** Such an import has no id to be known by. Another one differs in its name, or in what only an import writes. */
function isCopyOfJar(old: Side, next: Side): boolean {
  if (old.plan.job.name !== next.plan.job.name || !isJarWithoutForms(old) || !isJarWithoutForms(next)) return false;
  const hasOwn = (side: Side, other: Side, of: (side: Side) => (string | undefined)[]) => {
    const others = new Set(of(other));
    return of(side).some((text) => text !== undefined && !others.has(text));
  };
  // The comments of an import hold what its query's operators do.
  const comments = ({ syntax }: Side) => syntax.comments.map(({ text }) => text);
  const isReworded = hasOwn(old, next, comments) && hasOwn(next, old, comments);
  return !isReworded && !hasOwn(next, old, ({ nodes }) => nodes.map(({ operator }) => operator.id));
}

export function pairOperators(
  before: PlannedText,
  after: PlannedText,
  mayBeEdited: boolean,
  ownJava?: OwnJava,
): Pairing {
  const [oldJava, java] = javaReaders(before, after, ownJava);
  const [old, next] = [sideOf(before, oldJava), sideOf(after, java)];
  const jobId = before.program.header?.options.jobId;
  const isSameImport = mayBeEdited && jobId !== undefined && jobId === after.program.header?.options.jobId;
  const pairing: Pairing = {
    old,
    next,
    isSameImport,
    isSameProgram: isSameImport || (mayBeEdited && isCopyOfJar(old, next)),
    oldOf: next.nodes.map(() => undefined),
    nextOf: old.nodes.map(() => undefined),
    twins: new Set(),
  };
  for (const key of keysFor(pairing)) pairBy(pairing, key, false);
  pairBy(pairing, ({ operator }) => operator.name, true);
  return { ...pairing, twins: findTwins(pairing) };
}
