/** The model's reasons in words, so that hovers, findings, the panel and the command line say the same. */
import type { ChainBreak } from './flink/chaining.ts';
import { strategiesOf, type Cluster } from './flink/cluster.ts';
import { indicesByTask } from './flink/executionGraph.ts';
import type { Partitioner } from './flink/job.ts';
import type { JobVertex } from './flink/jobGraph.ts';
import { LIMITS } from './flink/limits.ts';
import type { Plan, Summary } from './flink/plan.ts';
import type { Stall } from './flink/schedule.ts';
import type { SchedulerEvent } from './flink/scheduler/events.ts';
import type { Spread } from './flink/scheduler/restartSet.ts';
import type { StreamEdge, StreamNode } from './flink/streamGraph.ts';
import { code, count, grouped, listed, nameOf } from './wording.ts';

export const ADAPTIVE_NOTE =
  'The adaptive batch scheduler decides parallelism as the job runs, so these figures are upper bounds and the ids provisional.';

export const NO_RESTART_NOTE =
  'As configured, the first failure ends this job: it restarts only with checkpoints or a `restart-strategy.type`.';

export const NOT_SIMULATED_NOTE = `This job has more than ${grouped(LIMITS.simulatedSubtasks)} subtasks, which is Sluice's limit for simulating the scheduler.`;

export const EXCHANGE_STEP: Record<Partitioner, string> = {
  FORWARD: 'forward',
  REBALANCE: 'rebalance',
  RESCALE: 'rescale',
  SHUFFLE: 'shuffle',
  BROADCAST: 'broadcast',
  GLOBAL: 'global',
  HASH: 'keyBy',
  CUSTOM: 'partitionCustom',
};

export function explainBreak(reason: ChainBreak, edge: StreamEdge): string {
  const { source, target } = edge;
  const [from, to] = [nameOf(source.operator), nameOf(target.operator)];
  switch (reason) {
    case 'exchange':
      return target.operator.kind === 'windowAll'
        ? '`windowAll` gathers every record in one subtask'
        : `${code(EXCHANGE_STEP[edge.partitioner])} redistributes the records`;
    case 'parallelism':
      return `parallelism changes from ${grouped(source.parallelism)} to ${grouped(target.parallelism)}`;
    case 'severalInputs':
      return target.operator.inputs.length > 1
        ? `${to} has ${target.operator.inputs.length} inputs`
        : `${to} reads a union of ${grouped(target.inEdges.length)} streams`;
    case 'blocking':
      return target.operator.role === 'committer'
        ? 'in batch a committer waits for its writer'
        : 'the exchange is blocking';
    case 'slotSharingGroup':
      return `the slot sharing group changes from ${code(source.slotSharingGroup)} to ${code(target.slotSharingGroup)}`;
    case 'targetIsHead':
      return `${to} has \`chaining: head\``;
    case 'targetNeverChains':
      return `${to} has \`chaining: never\``;
    case 'sourceNeverChains':
      return `${from} has \`chaining: never\``;
    case 'maxParallelism':
      return `max parallelism changes from ${source.maxParallelism ?? 'unset'} to ${target.maxParallelism ?? 'unset'}`;
    case 'legacySource':
      return `${target.operator.kind === 'async' ? 'an async operator' : "a sink's writer"} cannot run in a legacy source's thread`;
    case 'chainingDisabled':
      return 'operator chaining is switched off';
  }
}

/** Every reason why the edge does not chain; empty when it does. */
export function explainBreaks({ jobGraph }: Plan, edge: StreamEdge): string[] {
  return jobGraph.chaining.breaks[edge.index]!.map((reason) => explainBreak(reason, edge));
}

/** Where the parallelism at which the operator runs comes from. */
export function explainParallelism(node: StreamNode, vertex: JobVertex): string {
  if (vertex.parallelismSetBy === 'override') return 'from `pipeline.jobvertex-parallelism-overrides`';
  if (vertex.parallelismSetBy === 'adaptiveBound') return 'at most; decided as the job runs';
  return {
    own: 'set on the step',
    input: 'that of its input',
    nonParallel: 'it cannot run in parallel',
    config: 'from `parallelism.default`',
    unset: "Flink's default, as `parallelism.default` is not set",
  }[node.parallelismOrigin];
}

export function explainMaxParallelism({ maxParallelismOrigin, head }: JobVertex): string {
  return {
    own:
      head.operator.nonParallel && head.operator.role !== 'source'
        ? `fixed by ${nameOf(head.operator)}`
        : `set on ${nameOf(head.operator)}`,
    config: 'from `pipeline.max-parallelism`',
    observed: 'as seen in the real job',
    derived: 'derived from the parallelism',
  }[maxParallelismOrigin];
}

/** "4 tasks · 6 subtasks · 2 slots · 1 region". The slots are the fewest with which the job runs. */
export function describeTotals({ tasks, subtasks, slotsNeeded, regions }: Summary, adaptive: boolean): string {
  const totals = [
    count(tasks, 'task'),
    count(subtasks, 'subtask'),
    count(slotsNeeded, 'slot'),
    count(regions, 'region'),
  ];
  return (adaptive ? 'at most ' : '') + totals.join(' · ');
}

export function describeBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${grouped(Number((bytes / 1024 ** power).toFixed(2)))} ${['bytes', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** "1.5 s", "2 min 10 s" or "1 h 5 min". */
export function describeSeconds(time: number): string {
  const parts = { h: Math.floor(time / 3600), min: Math.floor(time / 60) % 60, s: Number((time % 60).toFixed(3)) };
  const shown = Object.entries(parts).flatMap(([unit, amount]) => (amount ? [`${grouped(amount)} ${unit}`] : []));
  return shown.join(' ') || '0 s';
}

/** Ascending numbers as "0-3, 7", or "0-3, 7, …" past `most` ranges. */
export function describeRanges(numbers: readonly number[], most = 8): string {
  const ranges: string[] = [];
  for (let first = 0, last = 0; first < numbers.length; first = ++last) {
    if (ranges.length === most) return `${ranges.join(', ')}, …`;
    while (numbers[last + 1] === numbers[last]! + 1) last++;
    ranges.push(last > first ? `${numbers[first]}-${numbers[last]}` : String(numbers[first]));
  }
  return ranges.join(', ');
}

/** For a cluster with `taskManagers`: "2 TaskManagers × 4". */
export function describeCluster({ taskManagers = 0, slotsPerTaskManager }: Cluster): string {
  return `${count(taskManagers, 'TaskManager')} × ${grouped(slotsPerTaskManager)}`;
}

/** The sum behind `slotsNeeded`: "4 for group `default` + 2 for group `cpu`". */
export function explainSlotsNeeded({
  jobGraph,
  slotSharing,
  streamGraph,
  regions,
  regionSlots,
  summary,
}: Plan): string {
  const largest = streamGraph.mode === 'batch' ? regionSlots.indexOf(summary.largestRegionSlots) : undefined;
  const needed = new Set(slotSharing.slotOf.filter((_, at) => regions.regionOf[at] === largest));
  const terms = jobGraph.slotSharingGroups.flatMap(({ index, name }) => {
    const { length } = slotSharing.slotsOfGroup[index]!.filter((slot) => largest === undefined || needed.has(slot));
    return length ? [`${grouped(length)} for group ${code(name)}`] : [];
  });
  const sum = (terms.length > 8 ? [...terms.slice(0, 7), `those of ${grouped(terms.length - 7)} more`] : terms).join(
    ' + ',
  );
  return largest === undefined ? sum : `${sum}, in its largest pipelined region`;
}

/** What `--fail` calls a task: its first operator. */
export function handleOf({ head: { operator } }: JobVertex): string {
  return operator.role === 'committer' || operator.role === 'tagger'
    ? `${operator.handle}.${operator.role === 'tagger' ? 'map' : 'committer'}`
    : operator.handle;
}

/** Ascending subtasks as "`parse`#0-3 and `out`#0". */
export function describeSubtasks(plan: Plan, subtasks: readonly number[], most = 4): string {
  const parts = [...indicesByTask(plan, subtasks)].map(
    ([vertex, indices]) => `${code(handleOf(vertex))}#${describeRanges(indices, 4).replaceAll(' ', '')}`,
  );
  return listed(parts, 'and', most);
}

export function explainStall(plan: Plan, { reason, region, slotsNeeded, slotsAvailable }: Stall): string {
  const members = Array.from(plan.regions.regionOf.keys()).filter((at) => plan.regions.regionOf[at] === region);
  const which = `Region ${region} (${describeSubtasks(plan, members)})`;
  if (reason === 'cycle')
    return `${which} never starts: it waits for a blocking result that can only be written once it has run.`;
  if (strategiesOf(plan).scheduling === 'LazyFromSources')
    return `${which} never finishes, unless its pipelined results fit in the network buffers: their producers hold the cluster's ${count(slotsAvailable, 'slot')} while a consumer waits for one.`;
  if (reason === 'slotsHeld')
    return `${which} never gets its ${count(slotsNeeded, 'slot')}: some of the cluster's ${grouped(slotsAvailable)} are held by subtasks that are waiting too.`;
  if (strategiesOf(plan).scalesDown && plan.jobGraph.slotSharingGroups.length <= slotsAvailable)
    return `At this parallelism the job needs ${count(slotsNeeded, 'slot')} and the cluster has ${grouped(slotsAvailable)}, so the adaptive scheduler will run it at a lower one.`;
  return plan.streamGraph.mode === 'streaming'
    ? `${which} never gets its slots: the job needs ${grouped(slotsNeeded)} at once, and the cluster has ${grouped(slotsAvailable)}.`
    : `${which} never starts: it needs ${count(slotsNeeded, 'slot')} at once, and the cluster has ${grouped(slotsAvailable)}.`;
}

/** Slots and regions count from 0, as in the JSON, and so do TaskManagers. */
export function explainEvent(plan: Plan, event: SchedulerEvent): string {
  switch (event.type) {
    case 'state':
      return `${describeSubtasks(plan, event.subtasks)}: ${event.state}${event.version ? `, version ${event.version}` : ''}`;
    case 'slotAssigned':
      return `Slot ${event.slot} on TaskManager ${event.taskManager} goes to ${describeSubtasks(plan, event.subtasks)}`;
    case 'slotReleased':
      return `Slot ${event.slot} on TaskManager ${event.taskManager} is released`;
    case 'assignmentsVoided':
      return `The slots asked for ${describeSubtasks(plan, event.subtasks)} are void: their version has changed`;
    case 'taskManagerLost':
      return `TaskManager ${event.taskManager} is lost`;
    case 'taskManagerAdded':
      return `TaskManager ${event.taskManager} takes its place, as the others have too few slots`;
  }
}

export function explainSpread({ edge, reason }: Spread): string {
  const [from, to] = [code(handleOf(edge.source)), code(handleOf(edge.target))];
  return {
    pipelined: `${from} and ${to} restart together: the ${edge.partitioner} edge between them is pipelined`,
    consumer: `${to} restarts because what it read from ${from} is written again`,
    lostResult: `${from} runs again because ${to} needs its result, which is not there`,
  }[reason];
}

/** The strategies in force, under Flink's names. */
export function explainStrategies(
  plan: Plan,
): Record<'scheduling' | 'slotSharing' | 'slotSelection' | 'failover', string> {
  const { scheduling, slotSelection, previousAllocation, failover } = strategiesOf(plan);
  const selection = {
    LocationPreference: 'near the inputs, else the first free slot',
    EvenlySpreadOut: 'near the inputs, else on the least used TaskManager',
    TasksBalanced: 'the fullest slots first, on the TaskManager with the fewest subtasks',
  }[slotSelection];
  return {
    scheduling: `${scheduling}: ${
      {
        PipelinedRegion: 'a region starts when its inputs can be read',
        Vertexwise: 'a subtask starts when its inputs can be read',
        Eager: 'everything starts at once',
        LazyFromSources: 'a subtask starts when one of its inputs can be read',
      }[scheduling]
    }`,
    slotSharing:
      plan.slotSharing.strategy === 'TaskBalanced'
        ? 'TaskBalanced: every slot of a group gets about as many subtasks'
        : 'LocalInputPreferred: a subtask joins the slot of a producer',
    slotSelection: previousAllocation
      ? `PreviousAllocation: the slot it had, else ${selection}`
      : `${slotSelection}: ${selection}`,
    failover: failover === 'full' ? 'full: everything restarts' : 'region: only the affected regions restart',
  };
}
