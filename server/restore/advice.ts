/** How to make a change, in the words of whoever makes it: an imported job is changed in its Java. */
import type { StreamNode } from '../flink/streamGraph.ts';
import { VERSIONS } from '../job/versions.ts';
import { code } from '../text/wording.ts';
import { sqlNumber } from '../sources/real/operatorNames.ts';
import { stepIn, type Side } from './counterparts.ts';

export const IGNORE_UNCLAIMED = 'execution.state-recovery.ignore-unclaimed-state';

const isJava = ({ plan }: Side) => plan.job.imported !== undefined;

/** The planner makes these operators, so no call in the program can set anything on one. */
export const isFromSql = ({ plan }: Pick<Side, 'plan'>, { operator }: StreamNode) =>
  plan.job.imported !== undefined && sqlNumber(operator) >= 0;

const sinkNames = new WeakMap<StreamNode[], Set<string>>();

/** Flink names the operators that a Sink V2 adds `SINK: PART`. Gives the part. */
function partOfSink(side: Side, { operator: { name, role } }: StreamNode): string | undefined {
  if (role === 'writer' || role === 'committer') return role === 'writer' ? 'Writer' : 'Committer';
  if (!isJava(side)) return undefined;
  if (!sinkNames.has(side.nodes))
    sinkNames.set(
      side.nodes,
      new Set(side.nodes.flatMap(({ operator }) => /^(.*): Writer$/.exec(operator.name)?.[1] ?? [])),
    );
  const at = name.lastIndexOf(': ');
  return sinkNames.get(side.nodes)!.has(name.slice(0, at)) ? name.slice(at + 2) : undefined;
}

/** What gives the operator `id` as its `uidHash`. Unset where Flink's API has no way to. */
export function toSetUidHash(side: Side, node: StreamNode, id: string): string | undefined {
  const part = partOfSink(side, node);
  if (isFromSql(side, node) || stepIn(side, node).parent) return undefined;
  if (part && (VERSIONS[side.plan.job.version].firstSinkApi || !/^(?:Writer|(?:Global )?Committer)$/.test(part)))
    return undefined;
  if (!isJava(side)) return code(`${part === 'Committer' ? 'committerUidHash' : 'uidHash'}: "${id}"`);
  if (!part) return code(`.setUidHash("${id}")`);
  // `setUidHash` throws on a Sink V2.
  return `${code(`.set${part.replace(' ', '')}UidHash("${id}")`)} on a \`CustomSinkOperatorUidHashes.builder()\`, whose result is the second argument of \`sinkTo\``;
}

/** The sentence that gives the operator its old `uid` back. The uids of a sink's parts follow from the sink's. */
export function toSetUid(side: Side, node: StreamNode, uid: string): string {
  if (isFromSql(side, node)) return KEEP_SQL;
  const part = partOfSink(side, node);
  if (part && part !== 'Writer' && part !== 'Committer') return 'Give its sink the old uid again.';
  const value = JSON.stringify(uid);
  return `Give ${part === 'Committer' ? 'its sink' : 'it'} ${code(isJava(side) ? `.uid(${value})` : `uid: ${value}`)} again.`;
}

export const toSetMaxParallelism = (side: Side, value: number) =>
  code(isJava(side) ? `.setMaxParallelism(${value})` : `maxParallelism: ${value}`);

export const uidHashIn = (side: Side) => (isJava(side) ? '`setUidHash`' : '`uidHash`');

export const KEEP_SQL =
  'The planner gives a query its ids, so keep the old query, or run it from its compiled plan (`COMPILE PLAN`).';
