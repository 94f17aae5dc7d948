/** How to make a change, in the words of whoever makes it: an imported job is changed in its Java. */
import type { StreamNode } from '../flink/streamGraph.ts';
import { VERSIONS } from '../job/versions.ts';
import { code } from '../text/wording.ts';
import { implementationOf, type Side } from './counterparts.ts';
import { isFromSql, showsCode } from './sight.ts';

export const IGNORE_UNCLAIMED = 'execution.state-recovery.ignore-unclaimed-state';

const filled = (phrase: string, value: string) =>
  phrase.replace(/`([^`]*)VALUE([^`]*)`/, (_, a, b) => code(a + value + b));

const sinkNames = new WeakMap<StreamNode[], Set<string>>();

/** Flink names the operators that a Sink V2 adds `SINK: PART`. Gives the part. */
function partOfSink(side: Side, { operator: { name, role } }: StreamNode): string | undefined {
  if (role === 'writer' || role === 'committer') return role === 'writer' ? 'Writer' : 'Committer';
  if (showsCode(side.job)) return undefined;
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
  if (isFromSql(side.job, node.operator) || implementationOf(node).sink) return undefined;
  const { uidHash, sinkUidHash } = side.job.words.program;
  if (part && VERSIONS[side.job.version].firstSinkApi) return undefined;
  const phrase = part ? sinkUidHash[part] : uidHash;
  return phrase && filled(phrase, `"${id}"`);
}

/** The sentence that gives the operator its old `uid` back. The uids of a sink's parts follow from the sink's. */
export function toSetUid(side: Side, node: StreamNode, uid: string): string {
  if (isFromSql(side.job, node.operator)) return KEEP_SQL;
  const part = partOfSink(side, node);
  if (part && part !== 'Writer' && part !== 'Committer') return 'Give its sink the old uid again.';
  const value = JSON.stringify(uid);
  return `Give ${part === 'Committer' ? 'its sink' : 'it'} ${filled(side.job.words.program.uid, value)} again.`;
}

export const toSetMaxParallelism = (side: Side, value: number) =>
  filled(side.job.words.program.maxParallelism, String(value));

export const uidHashIn = (side: Side) => side.job.words.program.uidHashName;

export const KEEP_SQL =
  'The planner gives a query its ids, so keep the old query, or run it from its compiled plan (`COMPILE PLAN`).';
