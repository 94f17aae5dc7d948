import type { Job } from '../../job/job.ts';
import { partitionOf, type StreamEdge } from '../streamGraph.ts';

/** The handle of the call on this edge, or at its end, whose code may make watermarks that the job does not show. */
export function unseenWatermarksOn(job: Job, edge: StreamEdge): string | undefined {
  const { mayMakeWatermarks, handle } = edge.target.operator;
  return partitionOf(job, edge)?.mayMakeWatermarks?.handle ?? (mayMakeWatermarks ? handle : undefined);
}
