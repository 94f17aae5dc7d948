/** What differs between two jobs' operators and tasks, in phrases. */
import type { JobVertex } from '../flink/jobGraph.ts';
import type { TaskChange } from '../flink/restoreReport.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { code, listed } from '../text/wording.ts';
import { implementationOf, named, vertexIn, type Side } from './counterparts.ts';
import type { Trial } from './judgement.ts';
import { stepChanges } from './stepChanges.ts';
import { isKnown } from '../job/origins.ts';
import { showTheSame } from './sight.ts';

type Value = string | number | undefined;

function differences(pairs: Record<string, [Value, Value]>): string[] {
  const shown = (value: Value) => (typeof value === 'string' ? code(value) : (value ?? 'none'));
  return Object.keys(pairs)
    .filter((what) => pairs[what]![0] !== pairs[what]![1])
    .map((what) => `${what} ${pairs[what]!.map(shown).join(' → ')}`);
}

const hasOtherId = ({ old, newIds }: Trial, before: StreamNode, node: StreamNode) =>
  newIds[node.index] !== undefined && (old.ids.known[before.index] ?? newIds[node.index]) !== newIds[node.index];

function inputChanges({ old, next, oldOf, isSameImport }: Trial, before: StreamNode, node: StreamNode): string[] {
  // Which operator of a task feeds another task is only inferred from a job graph.
  const isInferred = !isSameImport && [old, next].some(({ job }) => !isKnown(job.origins.wiring));
  const originOf = (source: StreamNode | undefined) =>
    source && isInferred && vertexIn(old, source) !== vertexIn(old, before) ? vertexIn(old, source) : source;
  const former = new Set(before.inEdges.map(({ source }) => originOf(source)));
  const isSame =
    node.inEdges.length === before.inEdges.length &&
    node.inEdges.every(({ source }) => former.has(originOf(oldOf[source.index])));
  if (!isSame) return [`now reads ${listed(node.inEdges.map(({ source }) => named(source))) || 'nothing'}`];
  const isHead = (side: Side, of: StreamNode) => vertexIn(side, of).head === of;
  const partitioners = (of: StreamNode) =>
    of.inEdges
      .map((edge) => edge.partitioner)
      .sort()
      .join(', ');
  const changes =
    partitioners(before) === partitioners(node) ? [] : [`input ${partitioners(before)} → ${partitioners(node)}`];
  if (isHead(old, before) === isHead(next, node)) return changes;
  return [`${isHead(next, node) ? 'no longer' : 'now'} chained to ${named(node.inEdges[0]!.source)}`, ...changes];
}

export function operatorChanges(trial: Trial, before: StreamNode, node: StreamNode): string[] {
  const { old, next } = trial;
  const [was, is] = [before.operator, node.operator];
  const [oldForm, form] = [before, node].map((each) => implementationOf(each).observedState?.join('\n'));
  // An import cannot tell "none" from "not seen".
  const areAlike = showTheSame(old.job, next.job);
  return [
    ...differences({
      name: [was.name, is.name],
      parallelism: [vertexIn(old, before).parallelism, vertexIn(next, node).parallelism],
      ...(areAlike && {
        'max parallelism': [before.maxParallelism, node.maxParallelism],
        'slot sharing group': [before.slotSharingGroup, node.slotSharingGroup],
        uid: [was.uid, is.uid],
        uidHash: [was.uidHash, is.uidHash],
      }),
    }),
    ...(areAlike ? Array.from(stepChanges(trial, before, node), ({ phrase }) => phrase) : []),
    ...(oldForm && form && oldForm !== form ? ['other code or state'] : []),
    ...inputChanges(trial, before, node),
    ...(hasOtherId(trial, before, node) ? ['new id'] : []),
  ];
}

function changesOfTask(trial: Trial, former: JobVertex, vertex: JobVertex): string[] {
  const { old, next, oldOf, nextOf } = trial;
  const isIn = (side: Side, task: JobVertex, node: StreamNode | undefined) => node && vertexIn(side, node) === task;
  const gained = vertex.operators.filter(({ index }) => !isIn(old, former, oldOf[index]));
  const lost = former.operators.filter(({ index }) => !isIn(next, vertex, nextOf[index]));
  const isSeen = (side: Side, task: JobVertex) => !side.ids.hasGaps || task.maxParallelismOrigin !== 'derived';
  return [
    ...(gained.length ? [`gains ${listed(gained.map(named))}`] : []),
    ...(lost.length ? [`loses ${listed(lost.map(named))}`] : []),
    ...differences({
      parallelism: [former.parallelism, vertex.parallelism],
      ...(isSeen(old, former) &&
        isSeen(next, vertex) && { 'max parallelism': [former.maxParallelism, vertex.maxParallelism] }),
    }),
    ...(hasOtherId(trial, former.head, vertex.head) ? ['new id'] : []),
  ];
}

/** A task is the same one while the same operator heads it. */
export function taskChanges(trial: Trial): TaskChange[] {
  const { old, next, oldOf } = trial;
  const removed = new Set(old.plan.jobGraph.vertices);
  const tasks = next.plan.jobGraph.vertices.map((vertex): TaskChange => {
    const before = oldOf[vertex.head.index];
    const former = before && vertexIn(old, before);
    const task = { name: vertex.name, vertex: vertex.index };
    if (!former || former.head !== before) return { ...task, status: 'added', changes: [] };
    removed.delete(former);
    const changes = changesOfTask(trial, former, vertex);
    return { ...task, status: changes.length ? 'changed' : 'same', changes };
  });
  return tasks.concat([...removed].map(({ name }) => ({ name, status: 'removed', changes: [] })));
}
