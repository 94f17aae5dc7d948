/** What `sluice plan` prints. Tasks count from 1, as in the editor; all else from 0, as in the JSON. */
import colors from 'picocolors';
import {
  explainEvent,
  explainSpread,
  explainStall,
  explainStrategies,
  NO_RESTART_NOTE,
  NOT_SIMULATED_NOTE,
} from '../../../server/explain/schedule.ts';
import { describeSubtasks } from '../../../server/explain/tasks.ts';
import { describeCluster, describeTotals, explainSlotsNeeded } from '../../../server/explain/slots.ts';
import { describeBytes, describeRanges, describeSeconds } from '../../../server/explain/quantities.ts';
import { ADAPTIVE_NOTE } from '../../../server/explain/parallelism.ts';
import { explainBreaks } from '../../../server/explain/chains.ts';
import { setting } from '../../../server/job/configOptions.ts';
import { deploy, type Deployment } from '../../../server/flink/scheduler/deployment.ts';
import { locate } from '../../../server/flink/executionGraph.ts';
import type { Failover } from '../../../server/flink/scheduler/failover.ts';
import { Groups } from '../../../server/flink/groups.ts';
import type { JobEdge } from '../../../server/flink/jobGraph.ts';
import { networkMemoryOf } from '../../../server/flink/networkMemory.ts';
import { NOWHERE } from '../../../server/flink/placement.ts';
import type { Plan } from '../../../server/flink/plan.ts';
import { canSimulate, simulate, type RegionRun, type Schedule } from '../../../server/flink/scheduler/schedule.ts';
import type { PlanExtras } from '../../../server/export/planJson.ts';
import { count, grouped, sentence } from '../../../server/text/wording.ts';
import { alike, inline, section, shortTable, table } from './layout.ts';

const BAR_WIDTH = 24;
const MOST_SLOTS_LISTED = 24;
const MOST_REASONS = 5;

const subtasksCell = (plan: Plan, subtasks: Iterable<number>) =>
  describeSubtasks(plan, Array.from(subtasks), 6).replaceAll('`', '');

const slotsNamed = (slots: number[]) => `${slots.length > 1 ? 'slots' : 'slot'} ${describeRanges(slots)}`;

function inputLine(plan: Plan, { source, partitioner, result, streamEdge }: JobEdge): string {
  const isWritten = plan.jobGraph.chaining.breaks[streamEdge.index]!.includes('exchange');
  const why = isWritten ? '' : `: ${explainBreaks(plan, streamEdge).join('; ')}`;
  return `← ${source.index + 1} ${partitioner}${result.type === 'pipelined' ? '' : `, ${result.type}`}${why}`;
}

function tasksSection(plan: Plan): string[] {
  const { vertices } = plan.jobGraph;
  const hasGroups = vertices.some(({ slotSharingGroup }) => slotSharingGroup.name !== 'default');
  const [heading, ...rows] = table(
    ['>#', '>parallelism', '>max', 'task'],
    vertices.map(({ index, parallelism, parallelismSetBy, maxParallelism }) => [
      String(index + 1),
      (parallelismSetBy === 'adaptiveBound' ? '≤' : '') + grouped(parallelism),
      grouped(maxParallelism),
      '',
    ]),
  );
  const lines = vertices.flatMap(({ index, name, inputs, slotSharingGroup, parallelismSetBy }) => {
    const notes = [
      hasGroups && `group ${inline(slotSharingGroup.name)}`,
      parallelismSetBy === 'override' && 'parallelism overridden',
    ].filter(Boolean);
    const margin = ' '.repeat(rows[index]!.length + 4);
    return [
      `${rows[index]}  ${colors.cyan(inline(name))}${notes.length ? colors.dim(`  (${notes.join(', ')})`) : ''}`,
      ...inputs.map((edge) => margin + colors.dim(inputLine(plan, edge))),
    ];
  });
  return section('Tasks', '', [heading!, ...lines]);
}

function slotsSection(plan: Plan): string[] {
  const { slotOf, count: slots, slotsOfGroup } = plan.slotSharing;
  const members = new Groups(slotOf, slots);
  const tasksIn = (slot: number) => Array.from(members.of(slot), (at) => locate(plan, at).vertex.index).join();
  const rows = alike(
    slotsOfGroup.flat().sort((a, b) => a - b),
    (slot) => (slots > MOST_SLOTS_LISTED || plan.streamGraph.mode === 'batch' ? tasksIn(slot) : slot),
  );
  const about = `${grouped(plan.summary.slotsNeeded)} needed: ${explainSlotsNeeded(plan)}`;
  const inTurn = slots > plan.summary.slotsNeeded ? [`${grouped(slots)} if everything ran at once.`] : [];
  return section('Slots', about, [
    ...shortTable(['slot', 'subtasks'], rows, (group) => [
      describeRanges(group, 3),
      subtasksCell(plan, Int32Array.from(group.flatMap((slot) => [...members.of(slot)])).sort()),
    ]),
    ...inTurn,
  ]);
}

function clusterSection(plan: Plan, { cluster, taskManagers, missingSlots, load, channels }: Deployment): string[] {
  const size = describeCluster({ ...cluster, taskManagers: taskManagers.length });
  const about = `${size} ${cluster.slotsPerTaskManager === 1 ? 'slot' : 'slots'}${cluster.taskManagers ? '' : ', as many as the job asks for'}`;
  const rows = alike(taskManagers.keys(), (index) => {
    const { slots, subtasks, networkBuffers } = taskManagers[index]!;
    return taskManagers.length > 8 || !slots.length ? [subtasks, networkBuffers, load && slots.length].join() : index;
  });
  const lines = shortTable(['TaskManager', '>subtasks', '>network buffers', 'holds'], rows, (group) => {
    const { slots, subtasks, networkBuffers } = taskManagers[group[0]!]!;
    const held =
      group.length === 1 ? slotsNamed(slots) : load ? `${count(slots.length, 'slot')} each` : 'several slots in turn';
    return [describeRanges(group, 3), grouped(subtasks), grouped(networkBuffers), slots.length ? held : 'nothing'];
  });
  if (missingSlots.length) lines.push(colors.red(`No room for ${slotsNamed(missingSlots)}.`));
  if (!load) lines.push('Slots take turns; the figures are the most at any one time.');
  else if (load.best < load.worst)
    lines.push(
      `This is one likely run: the busiest TaskManager gets from ${grouped(load.best)} to ${count(load.worst, 'subtask')}.`,
    );
  const most = taskManagers.reduce((found, { networkBuffers }) => Math.max(found, networkBuffers), 0);
  const needed = describeBytes(most * setting(plan.job.config, 'taskmanager.memory.segment-size'));
  const memory = networkMemoryOf(plan.job);
  if (most)
    lines.push(
      `Channels: ${grouped(channels.local)} local, ${grouped(channels.remote)} remote. Network memory to start: ${needed}${memory ? ` of ${describeBytes(memory.bytes)}` : ''} per TaskManager.`,
    );
  return section('Cluster', about, lines);
}

function bar({ ready, start, end }: RegionRun, total: number): string {
  if (ready === null) return '';
  const cell = (time: number | null) => (time === null ? BAR_WIDTH : Math.round((time / total) * BAR_WIDTH));
  const from = start === null ? BAR_WIDTH : Math.min(cell(start), BAR_WIDTH - 1);
  return (
    ' '.repeat(Math.min(from, cell(ready))).padEnd(from, '·') +
    (start === null ? '' : '█'.repeat(Math.max(1, cell(end) - from)))
  );
}

function scheduleSection(plan: Plan, { regions, totalTime, peakSlots, criticalPath, stall }: Schedule): string[] {
  const members = new Groups(plan.regions.regionOf, plan.regions.count);
  const rows = alike(
    regions.toSorted((a, b) => (a.start ?? Number.MAX_VALUE) - (b.start ?? Number.MAX_VALUE)),
    ({ region, ready, start, end }) =>
      [
        ready,
        start,
        end,
        plan.regionSlots[region],
        ...new Set(members.of(region).map((at) => locate(plan, at).vertex.index)),
      ].join(),
  );
  const batch = plan.streamGraph.mode === 'batch';
  const total = regions.reduce((last, { end }) => Math.max(last, end ?? 0), 0) || 1;
  const time = (seconds: number | null) => (seconds === null ? 'never' : describeSeconds(seconds));
  const headings = ['region', '>slots', '>start', ...(batch ? ['>end', ''] : []), 'subtasks'];
  const lines = shortTable(headings, rows, (runs) => {
    const [run] = runs as [RegionRun];
    return [
      describeRanges(
        runs.map(({ region }) => region),
        3,
      ),
      grouped(plan.regionSlots[run.region]!) + (runs.length > 1 ? ' each' : ''),
      time(run.start),
      ...(batch ? [time(run.end), bar(run, total)] : []),
      subtasksCell(plan, Int32Array.from(runs.flatMap(({ region }) => [...members.of(region)])).sort()),
    ];
  });
  if (criticalPath.length > 1) {
    const path =
      criticalPath.length > 12 ? [...criticalPath.slice(0, 8), '…', ...criticalPath.slice(-3)] : criticalPath;
    lines.push(`Critical path: region ${path.join(' → ')}.`);
  }
  if (stall) lines.push(colors.red(explainStall(plan, stall)));
  const outcome =
    totalTime === null ? '' : `. It takes ${describeSeconds(totalTime)} on up to ${count(peakSlots, 'slot')}.`;
  return section('Schedule', explainStrategies(plan).scheduling + outcome, lines);
}

function failoverSection(plan: Plan, failover: Failover, undisturbed: Schedule): string[] {
  const { failure, time, restarts, recomputed, spread, taskManagerBefore, replacement, schedule } = failover;
  const what =
    'subtask' in failure
      ? `${describeSubtasks(plan, [failure.subtask])} fails`
      : `TaskManager ${failure.taskManager} is lost`;
  const when = plan.streamGraph.mode === 'batch' ? ` at ${describeSeconds(time)}` : '';
  const about = `${what}${when}: ${grouped(restarts.length)} of ${count(plan.summary.subtasks, 'subtask')} ${restarts.length === 1 ? 'restarts' : 'restart'}`;
  const place = (taskManager: number) => (taskManager === NOWHERE ? 'none' : String(taskManager));
  const moveOf = (at: number) =>
    taskManagerBefore[at] === schedule.taskManagerOf[at]
      ? 'the same'
      : `${place(taskManagerBefore[at]!)} → ${place(schedule.taskManagerOf[at]!)}`;
  const moves = shortTable(['TaskManager', 'subtasks'], alike(restarts, moveOf), (group) => [
    moveOf(group[0]!),
    subtasksCell(plan, group),
  ]);
  const reasons = [...new Set(spread.map((step) => `${sentence(explainSpread(step))}.`))];
  const notes = [
    schedule.strategies.failover === 'full' && 'The failover strategy is `full`, so everything restarts.',
    ...reasons.slice(0, MOST_REASONS),
    reasons.length > MOST_REASONS && `It spreads over ${count(reasons.length - MOST_REASONS, 'more edge')}.`,
    recomputed.length && `Results that are computed again: ${describeSubtasks(plan, recomputed)}.`,
    replacement !== undefined && `TaskManager ${replacement} has to take its place, as the others have too few slots.`,
    schedule.totalTime !== undisturbed.totalTime &&
      schedule.totalTime !== null &&
      undisturbed.totalTime !== null &&
      `The job then takes ${describeSeconds(schedule.totalTime)} instead of ${describeSeconds(undisturbed.totalTime)}.`,
    schedule.stall && !undisturbed.stall && colors.red(explainStall(plan, schedule.stall)),
    !schedule.strategies.restarts && colors.yellow(NO_RESTART_NOTE),
  ].filter((note) => typeof note === 'string');
  return section('Failover', about, restarts.length ? [...moves, ...notes] : ['Nothing is running there.']);
}

function eventsSection(plan: Plan, { events, eventsTruncated }: Schedule): string[] {
  const rows = events.map((event) => [describeSeconds(event.time), explainEvent(plan, event).replaceAll('`', '')]);
  return section(
    'Events',
    eventsTruncated ? `the first ${grouped(events.length)}` : '',
    table(['>time', 'event'], rows),
  );
}

function runSections(plan: Plan, { failover, events }: PlanExtras): string[] {
  const schedule = simulate(plan, { events });
  return [
    ...slotsSection(plan),
    ...clusterSection(plan, deploy(plan, plan.streamGraph.mode === 'batch' ? schedule : undefined)),
    ...scheduleSection(plan, schedule),
    ...(failover ? failoverSection(plan, failover, schedule) : []),
    ...(events ? eventsSection(plan, failover?.schedule ?? schedule) : []),
  ];
}

export function planText(path: string, plan: Plan, extras: PlanExtras): string {
  const { job, streamGraph, summary } = plan;
  return [
    job.name ? `${colors.bold(inline(job.name))}  ${colors.dim(inline(path))}` : colors.bold(inline(path)),
    `Flink ${job.version} · ${streamGraph.mode} · ${describeTotals(summary, streamGraph.adaptive)}`,
    ...(streamGraph.adaptive ? [ADAPTIVE_NOTE] : []),
    '',
    ...tasksSection(plan),
    ...(canSimulate(plan) ? runSections(plan, extras) : [NOT_SIMULATED_NOTE, '']),
    '',
  ].join('\n');
}
