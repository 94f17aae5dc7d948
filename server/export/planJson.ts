/** What `sluice plan --format json` prints. */
import { LineIndex } from '../../grammar/lines.ts';
import type { TextAnalysis } from '../sources/sluice/analyzeText.ts';
import { explainStall, NOT_SIMULATED_NOTE } from '../explain/schedule.ts';
import { deploy } from '../flink/scheduler/deployment.ts';
import { indicesByTask, sliceOf } from '../flink/executionGraph.ts';
import type { Failover } from '../flink/scheduler/failover.ts';
import type { Plan } from '../flink/plan.ts';
import { canSimulate, simulate, type Schedule } from '../flink/scheduler/schedule.ts';

export function tasksJson({ jobGraph, executionGraph, slotSharing, regions }: Plan) {
  return jobGraph.vertices.map((vertex) => ({
    id: vertex.id,
    name: vertex.name,
    operatorIds: vertex.operators.map((node) => jobGraph.operatorIds[node.index]!),
    inputs: vertex.inputs.map(({ source, partitioner, result }) => ({
      task: source.id,
      partitioner,
      exchange: result.type === 'pipelined' ? 'pipelined' : 'blocking',
    })),
    parallelism: vertex.parallelism,
    maxParallelism: vertex.maxParallelism,
    slotSharingGroup: vertex.slotSharingGroup.name,
    slotOf: [...sliceOf(executionGraph, slotSharing.slotOf, vertex)],
    regionOf: [...sliceOf(executionGraph, regions.regionOf, vertex)],
  }));
}

export function diagnosticsJson({ text, findings }: TextAnalysis) {
  const lines = new LineIndex(text);
  return findings.map(({ code, severity, message, place }) => ({ code, severity, message, ...lines.locate(place) }));
}

function subtasksJson(plan: Plan, subtasks: number[]) {
  return Array.from(indicesByTask(plan, subtasks), ([vertex, indices]) => ({ task: vertex.id, subtasks: indices }));
}

function runJson(plan: Plan, schedule: Schedule) {
  const streaming = plan.streamGraph.mode === 'streaming';
  const { taskManagers, missingSlots, load, channels } = deploy(plan, streaming ? undefined : schedule);
  const { regions, peakSlots, totalTime, criticalPath, stall } = schedule;
  return {
    taskManagers,
    missingSlots,
    ...(load && { load }),
    channels,
    schedule: regions.map(({ region, start, end }) => ({ region, start, end })),
    peakSlots,
    totalTime,
    criticalPath,
    ...(stall && { stall: { reason: stall.reason, region: stall.region, message: explainStall(plan, stall) } }),
  };
}

function failoverJson(plan: Plan, { restarts, recomputed, time, replacement, schedule }: Failover) {
  const landings = Array.from(indicesByTask(plan, restarts), ([vertex, subtasks]) => {
    const taskManagerOf = sliceOf(plan.executionGraph, schedule.taskManagerOf, vertex);
    const taskManagers = subtasks.map((index) => (taskManagerOf[index]! < 0 ? null : taskManagerOf[index]!));
    return { task: vertex.id, subtasks, taskManagers };
  });
  return {
    restarts: subtasksJson(plan, restarts),
    failover: {
      time,
      strategy: schedule.strategies.failover,
      restartsEnabled: schedule.strategies.restarts,
      recomputed: subtasksJson(plan, recomputed),
      landings,
      replacement: replacement ?? null,
      totalTime: schedule.totalTime,
    },
  };
}

function eventsJson(plan: Plan, { events, eventsTruncated }: Schedule) {
  return {
    events: events.map((event) =>
      'subtasks' in event ? { ...event, subtasks: subtasksJson(plan, event.subtasks) } : event,
    ),
    eventsTruncated,
  };
}

export interface PlanExtras {
  failover?: Failover;
  /** Those of the run with the failover, if there is one. */
  events?: boolean;
}

export function planJson(analysis: TextAnalysis, { failover, events }: PlanExtras = {}) {
  const { plan, valid } = analysis;
  const diagnostics = diagnosticsJson(analysis);
  if (!plan || !valid) return { diagnostics };
  const { mode, adaptive } = plan.streamGraph;
  const schedule = canSimulate(plan) ? simulate(plan, { events }) : undefined;
  return {
    flink: plan.job.version,
    mode,
    ...(adaptive && { adaptive }),
    summary: plan.summary,
    tasks: tasksJson(plan),
    ...(schedule ? runJson(plan, schedule) : { notSimulated: NOT_SIMULATED_NOTE }),
    ...(failover && failoverJson(plan, failover)),
    ...(events && schedule && eventsJson(plan, failover?.schedule ?? schedule)),
    diagnostics,
  };
}
