/** The one way in: a source to its plan and findings. It does no I/O and throws on no input. */
import type { Finding, OfferedFix, Proposal, Report, Severity } from '../findings/finding.ts';
import type { Planned, Rule, RuleContext } from '../findings/rule.ts';
import { feasibilityOf, type Feasibility } from '../flink/feasibility/feasibility.ts';
import { LimitExceeded } from '../flink/limits.ts';
import { planJob, type Plan } from '../flink/plan.ts';
import { findRejections } from '../flink/rejections.ts';
import { RULES } from '../rules/index.ts';
import type { Source } from './source.ts';

export interface AnalysisOptions {
  /** The version of the job whose savepoint this one should restore. */
  baseline?: Analysis;
  /** By finding code. */
  severities?: Partial<Record<string, Severity | 'off'>>;
  /** Default: all. */
  rules?: readonly Rule[];
  /** The most subtasks for which the scheduler is simulated. The default is quick enough for every keystroke. */
  mostSimulated?: number;
}

export interface Analysis extends Omit<Planned, 'plan' | 'feasibility'> {
  source: Source;
  /** Also for a source with errors, from what could be read. Unset only past a limit. */
  plan?: Plan;
  /** Set whenever `plan` is. */
  feasibility?: Feasibility;
  /** It was read in full and Flink would accept it, whatever is silenced. */
  valid: boolean;
  /** In the order of the text, where there is one. */
  findings: Finding[];
}

export function isPlanned<A extends Analysis>(analysis: A | undefined): analysis is A & Planned {
  return analysis?.plan !== undefined;
}

function offered(source: Source, { title, changes }: Proposal): OfferedFix[] {
  const written = source.write(changes);
  return written.type === 'edits' && written.edits.length ? [{ title, edits: written.edits }] : [];
}

function findingOf(source: Source, { code, severity }: Pick<Rule, 'code' | 'severity'>, report: Report): Finding {
  const { message, subject, related, fixes } = report;
  return {
    code,
    severity: report.severity ?? severity,
    message,
    subject,
    place: source.locate(subject),
    related: related?.map((other) => ({ ...other, place: source.locate(other.subject) })),
    fixes: fixes && (() => fixes().flatMap((proposal) => offered(source, proposal))),
  };
}

function run(source: Source, rule: Rule, context: RuleContext): Finding[] {
  try {
    return Array.from(rule.check?.(context) ?? [], (report) => findingOf(source, rule, report));
  } catch (error) {
    const message = `Sluice could not check this job for \`${rule.code}\`: ${String(error)}. Its other findings stand.`;
    return [findingOf(source, { code: 'internal-error', severity: 'warning' }, { message, subject: { type: 'job' } })];
  }
}

function planWithinLimits(source: Source): { plan?: Plan; failure?: Finding } {
  try {
    if (source.overLimit) throw new LimitExceeded(source.overLimit);
    return { plan: planJob(source.job) };
  } catch (error) {
    const [code, message] =
      error instanceof LimitExceeded
        ? ['limit-exceeded', error.message]
        : ['internal-error', `Sluice could not plan this job: ${String(error)}.`];
    const failure = findingOf(source, { code, severity: 'error' }, { message, subject: { type: 'job' } });
    return { failure: { ...failure, stopsCompiling: true } };
  }
}

export function analyze(source: Source, options: AnalysisOptions = {}): Analysis {
  const { baseline, severities, rules = RULES, mostSimulated } = options;
  const { job } = source;
  const { plan, failure } = planWithinLimits(source);
  const rejections = plan ? findRejections(plan) : [];
  const complete = source.complete && !failure;
  const feasibility = plan && feasibilityOf(plan, { complete, rejections, mostSimulated });
  const context = feasibility && {
    job,
    plan,
    rejections,
    feasibility,
    complete,
    baseline: isPlanned(baseline) ? baseline : undefined,
  };
  const checked = context ? rules.flatMap((rule) => run(source, rule, context)) : [];
  const findings = [...source.findings(context), ...(failure ? [failure] : checked)].flatMap((finding) => {
    const severity = severities?.[finding.code] ?? finding.severity;
    return severity === 'off' || source.silences(finding) ? [] : { ...finding, severity };
  });
  findings.sort((a, b) => (a.place?.start ?? 0) - (b.place?.start ?? 0));
  return { source, job, plan, rejections, feasibility, complete, valid: complete && !rejections.length, findings };
}
