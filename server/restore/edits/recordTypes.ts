/** Whether the records that reach an operator may be of another type. Keys are taken from them, and windows hold them. */
import type { StreamEdge, StreamNode } from '../../flink/streamGraph.ts';
import { implementationOf } from '../reading/operators.ts';
import type { PairedSide, Pairing } from './pairing.ts';

const KEEP_THEIR_TYPE = new Set(['filter', 'watermarks', 'reduce']);
/** All members of a union have one type, so a few of them are enough to recognise it. */
const MOST_MEMBERS = 16;

/**
 * Sluice cannot name a stream's type, but knows the Java that decides it. This has the operator of each such piece of
 * Java, under a number that is the same in both jobs where the Java is. It is empty where no Java decides the type.
 */
type Deciders = ReadonlyMap<number, StreamNode>;

const NONE: Deciders = new Map();

/** Gives what decides the type of the records that an operator reads. */
function decidersIn(side: PairedSide, numberOf: (java: string) => number): (node: StreamNode) => Deciders {
  const emitted = new Map<StreamNode, Deciders>();
  const decidedBy = (node: StreamNode, java: string): Deciders => new Map([[numberOf(java), node]]);
  const across = ({ source, sideOutput }: StreamEdge): Deciders => {
    if (sideOutput === undefined) return emitted.get(source) ?? NONE;
    const tag = side.java(implementationOf(source).outputTags?.find(([name]) => name === sideOutput)?.[1]);
    return tag ? decidedBy(source, tag) : NONE;
  };
  const readBy = ({ inEdges }: StreamNode): Deciders =>
    new Map(inEdges.flatMap((edge) => [...across(edge)]).slice(0, MOST_MEMBERS));
  const emittedBy = (node: StreamNode): Deciders => {
    const { role, kind } = node.operator;
    const { arguments: given, body: java } = implementationOf(node);
    const [returns, body] = [side.java(given?.returns?.value.toString()), side.java(java)];
    if (role === 'tagger' || (!returns && (!body || KEEP_THEIR_TYPE.has(kind)))) return readBy(node);
    if (returns) return decidedBy(node, `returns ${returns}`);
    // A class declares what it emits, while what a lambda emits may follow from what it reads.
    return decidedBy(node, body.startsWith('new ') ? body : `${body}\n${[...readBy(node).keys()].sort().join()}`);
  };
  for (const node of side.nodes) emitted.set(node, emittedBy(node));
  return readBy;
}

/** Gives the operator of the new job that may now send `node` records of another type than `before` got. */
export type RetypingFinder = (before: StreamNode, node: StreamNode) => StreamNode | undefined;

export function retypingFinder({ old, next }: Pairing): RetypingFinder {
  const numbers = new Map<string, number>();
  const numberOf = (java: string) => numbers.get(java) ?? numbers.set(java, numbers.size).size - 1;
  const [readBefore, readNow] = [decidersIn(old, numberOf), decidersIn(next, numberOf)];
  return (before, node) => {
    const [was, is] = [readBefore(before), readNow(node)];
    if (!is.size) return was.size ? node.inEdges[0]?.source : undefined;
    const changed = [...is].flatMap(([number, decider]) => (was.has(number) ? [] : decider));
    const isWindowJoin = node.inEdges.some(({ source }) => source.operator.role === 'tagger');
    // One unchanged member settles the type of a union, but says nothing of a second input.
    const isSettled = node.operator.inputs.length < 2 && !isWindowJoin && changed.length < is.size;
    return isSettled ? undefined : changed[0];
  };
}
