import { bufferNeed } from '../server/flink/bufferNeed.ts';
import { clusterOf, strategiesOf } from '../server/flink/cluster.ts';
import { networkMemoryOf } from '../server/flink/networkMemory.ts';
import type { Plan } from '../server/flink/plan.ts';
import { findWaitCycle } from '../server/flink/regions.ts';
import { count, grouped } from '../server/text/wording.ts';
import type { Model } from './model.ts';
import { explainRejection } from '../server/explain/rejections.ts';

export interface Verdict {
  tone: 'pass' | 'info' | 'error';
  text: string;
}

/** Why a job that Flink accepts would still not run, whatever its cluster. */
function obstacleIn({ job, streamGraph, jobGraph, executionGraph, regions }: Plan): string | undefined {
  if (streamGraph.mode === 'streaming')
    return job.config['jobmanager.scheduler'] === 'AdaptiveBatch'
      ? 'The adaptive batch scheduler cannot run a streaming job.'
      : undefined;
  if (streamGraph.adaptive)
    return jobGraph.edges.some(({ result }) => result.type === 'pipelined')
      ? 'The adaptive batch scheduler cannot run pipelined exchanges.'
      : undefined;
  return findWaitCycle(jobGraph, executionGraph, regions) && 'The job hangs: its regions wait for each other.';
}

/** Whether the job runs, and on what. */
export function verdictOn({ plan, snapshot, rejections, isWhatIf }: Model): Verdict {
  if (!snapshot.complete) return { tone: 'error', text: 'The file has errors. This is the part that compiles.' };
  if (rejections[0]) return { tone: 'error', text: `Flink rejects this job: ${explainRejection(rejections[0])}.` };
  const obstacle = obstacleIn(plan);
  if (obstacle) return { tone: 'error', text: obstacle };
  const { taskManagers, slotsPerTaskManager, slots } = clusterOf(plan.job);
  const { slotsNeeded, regions } = plan.summary;
  const cluster = (size: number) =>
    `${count(size, 'TaskManager')} with ${count(slotsPerTaskManager, 'slot')}${size > 1 ? ' each' : ''}`;
  const memory = slotsNeeded <= slots && plan.jobGraph.edges.length > 0 && isWhatIf && networkMemoryOf(plan.job);
  const buffers = memory ? bufferNeed(plan).likely : 0;
  if (memory && buffers > memory.buffers)
    return {
      tone: 'error',
      text: `A TaskManager is likely to need ${count(buffers, 'network buffer')}, and has ${grouped(memory.buffers)}.`,
    };
  const takesTurns = plan.streamGraph.mode === 'batch' && regions > 1;
  const { imported, config } = plan.job;
  if (imported && taskManagers === undefined && !('taskmanager.numberOfTaskSlots' in config))
    return { tone: 'info', text: `Needs at least ${count(slotsNeeded, 'slot')}. Its cluster is unknown.` };
  if (taskManagers === undefined) {
    const least = cluster(Math.ceil(slotsNeeded / slotsPerTaskManager));
    return {
      tone: 'info',
      text: takesTurns ? `Needs at least ${least}, on which its regions take turns.` : `Needs ${least}.`,
    };
  }
  const spare = slots - slotsNeeded;
  if (spare < 0 && strategiesOf(plan).scalesDown)
    return {
      tone: 'info',
      text: `Too wide for ${cluster(taskManagers)}: the adaptive scheduler lowers the parallelism.`,
    };
  if (spare < 0)
    return { tone: 'error', text: `Does not fit ${cluster(taskManagers)}: ${count(-spare, 'slot')} missing.` };
  const errors = isWhatIf ? 0 : snapshot.findings.filter(({ severity }) => severity === 'error').length;
  if (errors)
    return { tone: 'error', text: `Has enough slots on ${cluster(taskManagers)}, but ${count(errors, 'error')}.` };
  const fits = `Fits ${cluster(taskManagers)}${spare && !takesTurns ? `, with ${count(spare, 'slot')} to spare` : ''}`;
  return imported === 'executionPlan' || imported === 'restPlan'
    ? { tone: 'info', text: `${fits}, unless it has slot sharing groups, which its plan does not show.` }
    : { tone: 'pass', text: `${fits}.` };
}
