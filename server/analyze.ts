/** The one way in: text to syntax, job, plan and findings. It does no I/O and throws on no input. */
import { parse } from '../grammar/parser.ts';
import type { Edit, Fix, SourceFile } from '../grammar/syntax.ts';
import { compile } from './compile/compile.ts';
import type { OutsideConfig } from './compile/config.ts';
import { elementFinder, type Program } from './compile/program.ts';
import { keepingConstants } from './constantFixes.ts';
import { applyEdits, keepsComments } from './edits.ts';
import type { Finding, Report, Severity } from './findings.ts';
import { LimitExceeded } from './flink/limits.ts';
import { planJob, type Plan } from './flink/plan.ts';
import { findRejections } from './flink/rejections.ts';
import { withoutMistypedSecret } from './mistypedSecrets.ts';
import { RULES, ruleOf } from './rules/index.ts';
import type { Planned, Rule, RuleContext } from './rules/rule.ts';
import { silencer } from './suppressions.ts';
import { grouped } from './wording.ts';

export const MAX_TEXT_LENGTH = 2_000_000;

export interface AnalysisOptions extends OutsideConfig {
  /** A Flink release to analyse for, in place of the file's own. */
  version?: string;
  /** The version of the job whose savepoint this one should restore. */
  baseline?: Analysis;
  /** By finding code. */
  severities?: Partial<Record<string, Severity | 'off'>>;
  /** Default: all. */
  rules?: readonly Rule[];
}

export interface Analysis extends Omit<Planned, 'plan'> {
  /** Also for a file with errors, from what did compile. Unset only past a limit. */
  plan?: Plan;
  /** It compiles and Flink would accept it, whatever is silenced. */
  valid: boolean;
  /** In the order of the text. */
  findings: Finding[];
}

export function isPlanned(analysis: Analysis | undefined): analysis is Analysis & Planned {
  return analysis?.plan !== undefined;
}

const NOTHING: SourceFile = { statements: [], comments: [], problems: [] };
const CODES = [...RULES.map((rule) => rule.code), 'internal-error'];
const TOP = { start: 0, end: 0 };

function withCode(code: string, report: Report): Finding {
  return { ...report, code, severity: report.severity ?? ruleOf(code)?.severity ?? 'warning' };
}

function run(rule: Rule, context: RuleContext): Finding[] {
  try {
    return Array.from(rule.check?.(context) ?? [], (report) => withCode(rule.code, report));
  } catch (error) {
    const message = `Sluice could not check this job for \`${rule.code}\`: ${String(error)}. Its other findings stand.`;
    return [withCode('internal-error', { message, span: TOP })];
  }
}

function planWithinLimits(text: string, program: Program): Plan | undefined {
  try {
    if (text.length > MAX_TEXT_LENGTH)
      throw new LimitExceeded(
        `This file has more than ${grouped(MAX_TEXT_LENGTH)} characters, which is Sluice's limit.`,
      );
    return planJob(program.job);
  } catch (error) {
    const span = program.header?.node.keyword ?? TOP;
    program.problems.push(
      error instanceof LimitExceeded
        ? { code: 'limit-exceeded', message: error.message, span }
        : {
            code: 'internal-error',
            severity: 'error',
            message: `Sluice could not plan this job: ${String(error)}.`,
            span,
          },
    );
    return undefined;
  }
}

/** Whether the edits leave fewer findings like `finding`, and no more errors. */
function mends({ text, findings }: Analysis, options: AnalysisOptions, finding: Finding, edits: Edit[]): boolean {
  const after = analyze(applyEdits(text, edits), options).findings;
  const growth = (counts: (other: Finding) => boolean) => after.filter(counts).length - findings.filter(counts).length;
  return (
    growth(({ code, severity }) => code === finding.code && severity === finding.severity) < 0 &&
    growth(({ severity }) => severity === 'error') <= 0
  );
}

function offeredFixes(analysis: Analysis, options: AnalysisOptions, finding: Finding): Fix[] {
  const { syntax, program } = analysis;
  return (finding.fixes?.() ?? [])
    .filter((fix) => keepsComments(syntax, fix))
    .flatMap((fix) => keepingConstants(syntax, program, fix, (edits) => mends(analysis, options, finding, edits)));
}

export function analyze(text: string, options: AnalysisOptions = {}): Analysis {
  const { overrides, cluster, version, baseline, severities, rules = RULES } = options;
  const syntax = text.length > MAX_TEXT_LENGTH ? NOTHING : parse(text);
  const program = compile(text, syntax, { overrides, cluster }, version);
  const plan = planWithinLimits(text, program);
  const rejections = plan ? findRejections(plan) : [];
  const compiled = program.problems.map((problem): Finding => {
    const finding = withCode(problem.code, withoutMistypedSecret(text, problem));
    return { ...finding, stopsCompiling: finding.severity === 'error' };
  });
  const complete = !compiled.some((finding) => finding.stopsCompiling);

  const context = plan && {
    text,
    syntax,
    program,
    plan,
    rejections,
    complete,
    baseline: isPlanned(baseline) ? baseline : undefined,
  };
  const stepAt = elementFinder(program);
  const checked = (context ? rules.flatMap((rule) => run(rule, context)) : []).filter(
    ({ span }) => !stepAt(span.start)?.broken,
  );
  const { isSilenced, problems } = silencer(text, syntax, CODES, (offset) => stepAt(offset)?.start ?? offset);
  const slips = problems.map((problem) => withCode(problem.code, problem));
  const findings = compiled.concat(slips, checked).flatMap((finding) => {
    const severity = severities?.[finding.code] ?? finding.severity;
    if (severity === 'off' || isSilenced(finding)) return [];
    return [{ ...finding, severity, fixes: () => offeredFixes(analysis, options, { ...finding, severity }) }];
  });
  findings.sort((a, b) => a.span.start - b.span.start);
  const valid = complete && !rejections.length;
  const analysis: Analysis = { text, syntax, program, plan, rejections, complete, valid, findings };
  return analysis;
}
