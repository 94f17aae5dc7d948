/** Whether the records that reach an operator may be of another type. Keys are taken from them, and windows hold them. */
import type { StreamEdge, StreamNode } from '../flink/streamGraph.ts';
import { implementationOf, type Pairing, type Side } from './counterparts.ts';

const KEEP_THEIR_TYPE = new Set(['filter', 'watermarks', 'reduce']);
/** Members of a union have one type, so a few are enough to know it by. */
const MOST_MEMBERS = 16;

/** By number: an operator that decides a type. Two sides give one number where their words for the type agree. */
type Origins = Map<number, StreamNode>;

function originsIn(side: Side, numberOf: (words: string) => number): (node: StreamNode) => Origins {
  const emitted: Origins[] = [];
  const by = (node: StreamNode, words: string): Origins => new Map([[numberOf(words), node]]);
  const across = ({ source, sideOutput }: StreamEdge): Origins => {
    if (sideOutput === undefined) return emitted[source.index]!;
    const tag = side.java(implementationOf(source).outputTags?.find(([name]) => name === sideOutput)?.[1]);
    return tag ? by(source, tag) : new Map<number, StreamNode>();
  };
  const read = ({ inEdges }: StreamNode): Origins =>
    inEdges.length === 1
      ? across(inEdges[0]!)
      : new Map(inEdges.flatMap((edge) => [...across(edge)]).slice(0, MOST_MEMBERS));
  for (const node of side.nodes) {
    const { kind } = node.operator;
    const { arguments: given, body: java } = implementationOf(node);
    const [returns, body] = [side.java(given?.returns?.value.toString()), side.java(java)];
    // A step without Java says nothing of types.
    if (node.operator.role === 'tagger' || (!returns && (!body || KEEP_THEIR_TYPE.has(kind)))) emitted.push(read(node));
    else if (returns) emitted.push(by(node, `returns ${returns}`));
    // A class declares what it emits, while what a lambda emits may follow from what it reads.
    else emitted.push(by(node, body.startsWith('new ') ? body : `${body}\n${[...read(node).keys()].sort().join()}`));
  }
  return read;
}

/** Gives the operator of the new job whose records may have another type now, as `node` reads them. */
export function retypingFinder({ old, next }: Pairing) {
  const numbers = new Map<string, number>();
  const numberOf = (words: string) => numbers.get(words) ?? numbers.set(words, numbers.size).size - 1;
  const [readBefore, read] = [originsIn(old, numberOf), originsIn(next, numberOf)];
  return (before: StreamNode, node: StreamNode): StreamNode | undefined => {
    const [was, is] = [readBefore(before), read(node)];
    const changed = [...is].flatMap(([number, origin]) => (was.has(number) ? [] : origin));
    if (!is.size) return was.size ? node.inEdges[0]?.source : undefined;
    // One member that is as it was settles the type of a union, but not that of another input.
    const isOneInput =
      node.operator.inputs.length < 2 && !node.inEdges.some(({ source }) => source.operator.role === 'tagger');
    return isOneInput && changed.length < is.size ? undefined : changed[0];
  };
}
