import { isPlanned, type Analysis } from '../../analysis/analyze.ts';
import type { Planned } from '../../flink/feasibility/planned.ts';
import type { BaselineStatus } from '../../protocol.ts';
import type { HeldJob, LoadedJobs } from '../jobs/loadedJobs.ts';
import { labelOf, type Loadable } from '../jobs/readers.ts';

export type Usable = Analysis & Planned;

const timeOf = (at: number) => new Date(at).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** One file's baseline, as far as it has been loaded. */
export class LoadedBaseline {
  private readonly held: HeldJob;

  constructor(
    jobs: LoadedJobs,
    readonly job: Loadable,
    byUser: boolean,
    onChange: () => void,
  ) {
    this.held = jobs.hold(job, byUser, onChange);
  }

  get loader() {
    return this.held.loader;
  }

  /** Unset unless it is current, so that no verdict ever rests on an outdated job. */
  get usable(): Usable | undefined {
    const { state, last } = this.loader;
    const analysis = state.state === 'ready' ? last?.analysis : undefined;
    return isPlanned(analysis) && analysis.complete && analysis.plan.summary.operators > 0 ? analysis : undefined;
  }

  get status(): BaselineStatus {
    const { state: load, last } = this.loader;
    const label = last?.label ?? labelOf(this.job);
    if (load.state === 'loading') return { state: 'loading', label };
    if (load.state === 'stale') return { state: 'stale', label, problem: load.reason };
    if (load.state === 'failed') return { state: 'failed', problem: load.reason };
    if (!this.usable) return { state: 'failed', problem: `The job in ${label} is empty or has errors.` };
    const { readAt } = load;
    return { state: 'ready', readAt, label: readAt ? `${label}, as read on ${timeOf(readAt)}` : label };
  }

  dispose(): void {
    this.held.release();
  }
}
