import { describeTotals, explainSlotsNeeded } from '../explain/slots.ts';
import { ADAPTIVE_NOTE } from '../explain/parallelism.ts';
import { setting } from '../job/configOptions.ts';
import type { Plan } from '../flink/plan.ts';
import type { PlannedText } from '../sources/sluice/textRule.ts';
import { count } from '../text/wording.ts';

export const bullets = (lines: (string | false | undefined)[]) =>
  lines.flatMap((line) => (line ? [`- ${line}`] : [])).join('\n');

export const totalsOf = ({ summary, streamGraph }: Plan) => describeTotals(summary, streamGraph.adaptive);

/** What limits the figures, as paragraphs to append. */
export function caveats({ plan, complete, rejections }: PlannedText): string {
  return [
    plan.streamGraph.adaptive && ADAPTIVE_NOTE,
    !complete && 'The file has errors, so these figures cover only what compiles.',
    complete && rejections.length > 0 && 'Flink would reject the job as it is.',
  ]
    .map((note) => (note ? `\n\n*${note}*` : ''))
    .join('');
}

export function describeJob(planned: PlannedText): string {
  const { job, summary, streamGraph, jobGraph } = planned.plan;
  const perTaskManager = setting(job.config, 'taskmanager.numberOfTaskSlots');
  const each = `of ${count(perTaskManager, 'slot')}`;
  const facts = bullets([
    `${count(summary.operators, 'operator')}, ${streamGraph.mode}, Flink ${job.version}`,
    jobGraph.slotSharingGroups.length > 1 && `Slots: ${explainSlotsNeeded(planned.plan)}`,
    summary.slots > summary.slotsNeeded && `${count(summary.slots, 'slot')} would run everything at once`,
    job.taskManagers === undefined
      ? `Needs ${count(Math.ceil(summary.slotsNeeded / perTaskManager), 'TaskManager')} ${each}`
      : `The cluster has ${count(job.taskManagers, 'TaskManager')} ${each}`,
  ]);
  return `**${totalsOf(planned.plan)}**\n\n${facts}${caveats(planned)}`;
}
