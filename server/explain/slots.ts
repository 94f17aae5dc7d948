/** What a job needs of its cluster, in words. */
import { type Cluster } from '../flink/cluster.ts';
import type { Plan, Summary } from '../flink/plan.ts';
import { code, count, grouped } from '../text/wording.ts';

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
