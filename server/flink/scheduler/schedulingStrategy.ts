/**
 * Which subtasks are deployed together, and when: `PipelinedRegionSchedulingStrategy`, the adaptive batch scheduler's
 * `VertexwiseSchedulingStrategy`, and 1.12's `EagerSchedulingStrategy` and `LazyFromSourcesSchedulingStrategy`.
 */
import type { Strategies } from '../cluster.ts';
import { Groups } from '../groups.ts';
import type { JobEdge } from '../jobGraph.ts';
import type { Plan } from '../plan.ts';
import { VERSIONS } from '../../job/versions.ts';
import { Countdown, type Wait } from './countdown.ts';

/** A bulk is what one call of `allocateSlotsAndDeploy` gets. */
export function bulksOf({ regions }: Plan, strategy: Strategies['scheduling']): Groups {
  const { regionOf, count } = regions;
  if (strategy === 'Eager') return new Groups(new Int32Array(regionOf.length), Math.min(1, count));
  if (strategy !== 'LazyFromSources') return new Groups(regionOf, count);
  return new Groups(Int32Array.from(regionOf.keys()), regionOf.length);
}

/** By bulk, how many inputs are still `open`; and by the state that a producer reaches, what that closes. */
export type Readiness = { open: Int32Array } & Record<'SCHEDULED' | 'RUNNING' | 'FINISHED', Countdown>;

export function readinessOf(plan: Plan, strategy: Strategies['scheduling'], bulks: Groups): Readiness {
  const lazy = strategy === 'LazyFromSources';
  const waitOf = ({ pointwise, result }: JobEdge): Wait => {
    if (lazy) return result.type === 'blocking' ? 'all' : pointwise ? 'wired' : 'first';
    if (strategy === 'Eager') return undefined;
    if (result.type === 'pipelined') return undefined;
    return pointwise && VERSIONS[plan.job.version].partialResults ? 'wired' : 'all';
  };
  const open = new Int32Array(bulks.count);
  const countdown = (type: JobEdge['result']['type']) =>
    new Countdown(plan, bulks.groupOf, open, (edge) => (edge.result.type === type ? waitOf(edge) : undefined));
  const readiness = {
    open,
    SCHEDULED: countdown('hybrid'),
    RUNNING: countdown('pipelined'),
    FINISHED: countdown('blocking'),
  };
  // `InputDependencyConstraint.ANY`: one readable input is enough.
  if (lazy) open.forEach((inputs, bulk) => (open[bulk] = Math.min(1, inputs)));
  return readiness;
}
