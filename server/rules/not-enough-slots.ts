import { OPTIONS } from '../../grammar/catalogue.ts';
import type { Fix } from '../../grammar/syntax.ts';
import { stepOf } from '../sources/sluice/compile/program.ts';
import { setConfig, setOptions } from '../sources/sluice/edits.ts';
import { explainStall } from '../explain/schedule.ts';
import { describeCluster, explainSlotsNeeded } from '../explain/slots.ts';
import { clusterOf, strategiesOf } from '../flink/cluster.ts';
import type { Job } from '../job/job.ts';
import { planJob, type Plan } from '../flink/plan.ts';
import { simulate, type Stall } from '../flink/schedule.ts';
import { count, grouped } from '../text/wording.ts';
import { clusterSpan, isSetOutside, setKeys, setTaskManagers } from '../fixes/settingsInText.ts';
import type { PlannedText, TextRule } from '../sources/sluice/textRule.ts';

/** A larger job takes too long to simulate after each edit. */
const MOST_SIMULATED_SUBTASKS = 20_000;

/** Only a batch job with regions of several slots can keep itself waiting, so no other is simulated. */
function stallOnHeldSlots(plan: Plan): Stall | undefined {
  const { slots, largestRegionSlots, subtasks } = plan.summary;
  if (clusterOf(plan.job).slots >= slots || plan.streamGraph.mode === 'streaming') return undefined;
  if (largestRegionSlots < 2 || subtasks > MOST_SIMULATED_SUBTASKS) return undefined;
  const { stall } = simulate(plan);
  return stall?.reason === 'slotsHeld' ? stall : undefined;
}

const runs = (plan: Plan) => plan.summary.slotsNeeded <= clusterOf(plan.job).slots && !stallOnHeldSlots(plan);

/** The least number of units, of `unit` slots each, with which the job runs on the cluster that `jobWith` makes of them. */
function fewestUnits(plan: Plan, unit: number, jobWith: (units: number) => Job): number {
  const least = Math.ceil(plan.summary.slotsNeeded / unit);
  let [tooFew, enough] = [least - 1, Math.ceil(plan.summary.slots / unit)];
  for (let tried = least; enough - tooFew > 1; tried = Math.floor((tooFew + enough) / 2))
    if (runs({ ...plan, job: jobWith(tried) })) enough = tried;
    else tooFew = tried;
  return enough;
}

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
function lowerParallelism(context: PlannedText, slots: number): Fix[] {
  const { text, syntax, program, plan } = context;
  let [fits, tooMany] = [0, slots + 1];
  while (tooMany - fits > 1) {
    const most = Math.floor((fits + tooMany) / 2);
    if (runs(planJob(capped(plan.job, most)))) fits = most;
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

export const notEnoughSlots: TextRule = {
  code: 'not-enough-slots',
  severity: 'error',
  summary: 'The cluster has fewer slots than the job needs.',
  explanation: `A streaming job needs, for each slot sharing group, as many slots as the group's widest task. A batch job
needs those of its largest pipelined region. With fewer than that in \`taskManagers\` times
\`taskmanager.numberOfTaskSlots\`, it waits for slots and then fails. Add TaskManagers or slots, or lower the parallelism.
It is a warning under the adaptive scheduler, which lowers the parallelism itself as long as each group gets a slot,
and under 1.12's LazyFromSources, which starts a region piece by piece. It is a warning too where each region of a batch
job would fit, but subtasks that cannot start or end hold the slots that others wait for. That takes a simulation, which
is run for up to 20,000 subtasks; \`sluice plan\` runs it for larger jobs too.`,
  example: `job "Orders" (taskManagers: 2)

config {
  parallelism.default: 6
  taskmanager.numberOfTaskSlots: 4
}

source orders (kafka)
  |> keyBy(customer)
  |> process score (slotSharingGroup: "cpu")
  |> sink out (discard)`,

  *checkText(context) {
    const { plan } = context;
    const cluster = clusterOf(plan.job);
    const { slotsNeeded } = plan.summary;
    const stall =
      context.complete && !context.rejections.length && slotsNeeded <= cluster.slots && stallOnHeldSlots(plan);
    if (slotsNeeded <= cluster.slots && !stall) return;
    const { job } = plan;
    const taskManagers = fewestUnits(plan, cluster.slotsPerTaskManager, (units) => ({ ...job, taskManagers: units }));
    const reprieve = reprieveOf(plan, cluster.slots);
    const shortage = stall
      ? `This job can hang. ${explainStall(plan, stall)}`
      : `This job needs ${count(slotsNeeded, 'slot')} (${explainSlotsNeeded(plan)}), but the cluster has ${grouped(cluster.slots)} (${describeCluster(cluster)}). ${reprieve ?? 'It will wait for the rest and then fail.'}`;
    const giveSlots = () => {
      const key = 'taskmanager.numberOfTaskSlots';
      const each = fewestUnits(plan, cluster.taskManagers!, (units) => ({
        ...job,
        config: { ...job.config, [key]: units },
      }));
      return setKeys(context, `Give each TaskManager ${each} slots`, { [key]: each });
    };
    yield {
      severity: stall || reprieve ? 'warning' : undefined,
      message: `${shortage} Use ${count(taskManagers, 'TaskManager')}, or lower the parallelism.`,
      span: clusterSpan(context, 'taskManagers'),
      fixes: () => [
        ...(taskManagers <= OPTIONS.taskManagers.max ? [setTaskManagers(context, taskManagers)] : []),
        ...lowerParallelism(context, cluster.slots),
        ...giveSlots(),
      ],
    };
  },
};
