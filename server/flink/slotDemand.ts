/** Which tasks make a job need as many slots as it does. */
import { sliceOf } from './executionGraph.ts';
import type { JobVertex } from './jobGraph.ts';
import type { Plan } from './plan.ts';

export interface GroupDemand {
  group: string;
  slots: number;
  /** The widest tasks, each of which needs all the slots by itself; or, if none does, all that fill them together. */
  tasks: JobVertex[];
  isJoint: boolean;
}

export interface SlotDemand {
  /** A batch job's largest pipelined region. A streaming job needs the slots of all its regions at once. */
  region?: number;
  /** Their slots add up to `Summary.slotsNeeded`. */
  groups: GroupDemand[];
}

export function slotDemandOf(plan: Plan): SlotDemand {
  const { streamGraph, jobGraph, executionGraph, slotSharing, regions, regionSlots, summary } = plan;
  const region = streamGraph.mode === 'batch' ? regionSlots.indexOf(summary.largestRegionSlots) : undefined;
  const slotsOf = (task: JobVertex) => {
    const regionOf = sliceOf(executionGraph, regions.regionOf, task);
    return sliceOf(executionGraph, slotSharing.slotOf, task).filter(
      (_, at) => region === undefined || regionOf[at] === region,
    );
  };
  const groups = jobGraph.slotSharingGroups.flatMap(({ name, vertices }) => {
    const demands = vertices.map((task) => ({ task, used: slotsOf(task) })).filter(({ used }) => used.length);
    const all = new Set<number>();
    for (const { used } of demands) for (const slot of used) all.add(slot);
    const widest = demands.filter(({ used }) => used.length === all.size);
    const tasks = (widest.length ? widest : demands).map(({ task }) => task);
    return all.size ? { group: name, slots: all.size, tasks, isJoint: !widest.length } : [];
  });
  return { region, groups };
}
