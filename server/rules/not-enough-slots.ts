import { OPTIONS } from '../../grammar/catalogue.ts';
import type { Fix } from '../../grammar/syntax.ts';
import { stepOf } from '../compile/program.ts';
import { setConfig, setOptions } from '../edits.ts';
import { describeCluster, explainSlotsNeeded, explainStall } from '../explain.ts';
import type { Report } from '../findings.ts';
import { clusterOf, strategiesOf } from '../flink/cluster.ts';
import type { Job } from '../flink/job.ts';
import { planJob, type Plan } from '../flink/plan.ts';
import { canSimulate, simulate, type Stall } from '../flink/schedule.ts';
import { count, grouped } from '../wording.ts';
import { clusterSpan, isSetOutside, setKeys, setTaskManagers } from './clusterFixes.ts';
import type { Planned, Rule } from './rule.ts';

function capped(job: Job, most: number): Job {
  const configured = job.config['parallelism.default'];
  return {
    ...job,
    config: { ...job.config, ...(configured && { 'parallelism.default': Math.min(configured, most) }) },
    transformations: job.transformations.map((t) =>
      t.type === 'operator' && t.parallelism ? { ...t, parallelism: Math.min(t.parallelism, most) } : t,
    ),
  };
}

/** One limit for all operators, so that those of equal parallelism stay so. */
function lowerParallelism(context: Planned, slots: number): Fix[] {
  const { text, syntax, program, plan } = context;
  let [fits, tooMany] = [0, slots + 1];
  while (tooMany - fits > 1) {
    const most = Math.floor((fits + tooMany) / 2);
    if (planJob(capped(plan.job, most)).summary.slotsNeeded <= slots) fits = most;
    else tooMany = most;
  }
  if (!fits) return [];
  const above = plan.streamGraph.nodes.filter((node) => node.parallelism > fits);
  const viaDefault = !isSetOutside(context, 'parallelism.default');
  const steps = above
    .filter(({ parallelismOrigin: origin }) => origin === 'own' || (origin === 'config' && !viaDefault))
    .map((node) => stepOf(program, node.transformation).node);
  const edits = [...new Set(steps)].flatMap((step) => setOptions(text, step, { parallelism: fits }));
  if (viaDefault && above.some((node) => node.parallelismOrigin === 'config'))
    edits.push(...setConfig(text, syntax, { 'parallelism.default': fits }));
  return [{ title: `Lower the parallelism to ${fits}, the most that fits`, edits }];
}

/** How the job may run all the same. */
function reprieveOf(plan: Plan, slots: number): string | undefined {
  const { scalesDown, scheduling } = strategiesOf(plan);
  if (scheduling === 'LazyFromSources') return 'It will hang unless its pipelined results fit in the network buffers.';
  const fits = scalesDown && plan.jobGraph.slotSharingGroups.length <= slots;
  return fits ? 'The adaptive scheduler will run it at a lower parallelism.' : undefined;
}

/** Only a batch job with regions of several slots can keep itself waiting, so no other is simulated while typing. */
function stallOnHeldSlots(plan: Plan): Stall | undefined {
  const { slots, largestRegionSlots } = plan.summary;
  if (clusterOf(plan.job).slots >= slots || !canSimulate(plan)) return undefined;
  if (largestRegionSlots < 2 && strategiesOf(plan).scheduling !== 'LazyFromSources') return undefined;
  const { stall } = simulate(plan);
  return stall?.reason === 'slotsHeld' ? stall : undefined;
}

function addTaskManagers(context: Planned): Fix[] {
  const { plan } = context;
  const { taskManagers = 0, slotsPerTaskManager } = clusterOf(plan.job);
  let [tooFew, enough] = [taskManagers, Math.ceil(plan.summary.slots / slotsPerTaskManager)];
  while (enough - tooFew > 1) {
    const tried = Math.floor((tooFew + enough) / 2);
    if (stallOnHeldSlots({ ...plan, job: { ...plan.job, taskManagers: tried } })) tooFew = tried;
    else enough = tried;
  }
  return enough <= OPTIONS.taskManagers.max ? [setTaskManagers(context, enough)] : [];
}

function* whenHeld(context: Planned): Generator<Report> {
  const stall = context.complete && !context.rejections.length && stallOnHeldSlots(context.plan);
  if (stall)
    yield {
      severity: 'warning',
      message: `This job can hang. ${explainStall(context.plan, stall)} Add slots, or make its pipelined exchanges blocking.`,
      span: clusterSpan(context, 'taskManagers'),
      fixes: () => addTaskManagers(context),
    };
}

export const notEnoughSlots: Rule = {
  code: 'not-enough-slots',
  severity: 'error',
  summary: 'The cluster has fewer slots than the job needs.',
  explanation: `A streaming job needs, for each slot sharing group, as many slots as the group's widest task. A batch job
needs those of its largest pipelined region. With fewer than that in \`taskManagers\` times
\`taskmanager.numberOfTaskSlots\`, it waits for slots and then fails. Add TaskManagers or slots, or lower the parallelism.
It is a warning under the adaptive scheduler, which lowers the parallelism itself as long as each group gets a slot,
and under 1.12's LazyFromSources, which starts a region piece by piece. It is a warning too where each region of a batch
job would fit, but subtasks that cannot start or end hold the slots that others wait for.`,
  example: `job "Orders" (taskManagers: 2)

config {
  parallelism.default: 6
  taskmanager.numberOfTaskSlots: 4
}

source orders (kafka)
  |> keyBy(customer)
  |> process score (slotSharingGroup: "cpu")
  |> sink out (discard)`,

  *check(context) {
    const { plan } = context;
    const cluster = clusterOf(plan.job);
    const { slotsNeeded } = plan.summary;
    if (slotsNeeded <= cluster.slots) return yield* whenHeld(context);
    const taskManagers = Math.ceil(slotsNeeded / cluster.slotsPerTaskManager);
    const slotsEach = Math.ceil(slotsNeeded / cluster.taskManagers!);
    const reprieve = reprieveOf(plan, cluster.slots);
    yield {
      severity: reprieve ? 'warning' : undefined,
      message: `This job needs ${count(slotsNeeded, 'slot')} (${explainSlotsNeeded(plan)}), but the cluster has ${grouped(cluster.slots)} (${describeCluster(cluster)}). ${reprieve ?? 'It will wait for the rest and then fail.'} Use ${count(taskManagers, 'TaskManager')}, or lower the parallelism.`,
      span: clusterSpan(context, 'taskManagers'),
      fixes: () => [
        ...(taskManagers <= OPTIONS.taskManagers.max ? [setTaskManagers(context, taskManagers)] : []),
        ...lowerParallelism(context, cluster.slots),
        ...setKeys(context, `Give each TaskManager ${slotsEach} slots`, { 'taskmanager.numberOfTaskSlots': slotsEach }),
      ],
    };
  },
};
