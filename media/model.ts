/** A snapshot, planned: what every view draws from. */
import type { Job } from '../server/job/job.ts';
import { planJob, type Plan } from '../server/flink/plan.ts';
import { findRejections, type Rejection } from '../server/flink/rejections.ts';
import type { OperatorChange } from '../server/flink/restoreReport.ts';
import type { StreamNode } from '../server/flink/streamGraph.ts';
import type { Origin, PanelFinding, Snapshot, WhatIf } from '../server/panel/protocol.ts';
import { Run } from './run.ts';
import { countChanges, NO_WHAT_IF, withWhatIf } from './whatIf.ts';

/** Finding each one's step takes a pass over the steps. */
const MOST_MARKED_FINDINGS = 1000;

export const isLost = ({ verdict }: OperatorChange) => verdict === 'state-lost' || verdict === 'restore-fails';

export const isNotable = (change: OperatorChange) => change.status !== 'same' || isLost(change);

export class Model {
  readonly plan: Plan;
  readonly run: Run;
  readonly rejections: Rejection[];
  /** It shows other settings than the file's, to which the file's findings and changes do not apply. */
  readonly isWhatIf: boolean;
  /** Its figures are upper bounds. Those that a real adaptive job reported are not. */
  readonly isBound: boolean;
  /** By stream node: a name that outlives edits to other steps. */
  readonly keys: string[];
  private readonly findings = new Map<string | undefined, PanelFinding[]>();
  private readonly changes = new Map<number | undefined, OperatorChange>();

  /** Throws `LimitExceeded`. */
  constructor(
    readonly snapshot: Snapshot & { job: Job },
    whatIf: WhatIf = NO_WHAT_IF,
  ) {
    const { job, origins, findings, changes } = snapshot;
    this.isWhatIf = countChanges(whatIf) > 0;
    this.plan = planJob(this.isWhatIf ? withWhatIf(job, origins, whatIf) : job);
    const isReported = job.imported === 'restPlan' || job.imported === 'restJob';
    const isUndecided = this.plan.jobGraph.vertices.some((vertex) => vertex.parallelismSetBy === 'adaptiveBound');
    this.isBound = this.plan.streamGraph.adaptive && (isUndecided || !isReported);
    this.run = new Run(this.plan);
    this.rejections = findRejections(this.plan);
    this.keys = this.plan.streamGraph.nodes.map(({ transformation, operator }) => {
      const { step } = origins[transformation]!;
      return `${step}/${operator.role}${operator.role === 'tagger' && origins[transformation - 1]?.step === step ? 2 : ''}`;
    });
    if (this.isWhatIf) return;
    for (const finding of findings.slice(0, MOST_MARKED_FINDINGS)) {
      const step = this.stepAt(finding.span.start);
      this.findings.set(step, [...(this.findings.get(step) ?? []), finding]);
    }
    for (const change of changes?.operators ?? []) this.changes.set(change.node, change);
  }

  originOf({ transformation }: StreamNode): Origin {
    return this.snapshot.origins[transformation]!;
  }

  /** The innermost step that the offset is in or at the end of. */
  stepAt(offset: number): string | undefined {
    let found: Origin | undefined;
    for (const origin of this.snapshot.origins)
      if (origin.start <= offset && offset <= origin.end && origin.start >= (found?.start ?? 0)) found = origin;
    return found?.step;
  }

  /** Of the step that made the transformation, the gravest first. */
  findingsOf(transformation: number | undefined): PanelFinding[] {
    if (transformation === undefined) return [];
    return this.findings.get(this.snapshot.origins[transformation]!.step) ?? [];
  }

  /** Unset when it is as in the baseline and its state is safe. */
  changeOf({ index }: StreamNode): OperatorChange | undefined {
    const change = this.changes.get(index);
    return change && isNotable(change) ? change : undefined;
  }
}

export const hasJob = (snapshot: Snapshot): snapshot is Snapshot & { job: Job } => snapshot.job !== undefined;
