/** A restore report for a terminal. */
import colors from 'picocolors';
import {
  VERDICT_LABELS,
  type ChangeStatus,
  type OperatorChange,
  type RestoreReport,
  type Verdict,
} from '../../server/flink/restoreReport.ts';
import type { ParallelismOverrides } from '../../server/restore/overrides.ts';
import { grouped } from '../../server/text/wording.ts';
import { printable } from '../../server/text/printable.ts';

const MARKS: Record<ChangeStatus, string> = { same: ' ', changed: '~', added: '+', removed: '-' };

const PAINT: Record<Verdict, (text: string) => string> = {
  restores: colors.green,
  'starts-empty': colors.blue,
  'state-lost': colors.red,
  'restore-fails': colors.red,
  unknown: colors.yellow,
  stateless: colors.dim,
};
const HEADLINE = { ok: colors.green, fails: colors.red, unknown: colors.yellow };

const oneLine = (text: string) => printable(text.replace(/\s+/g, ' '));

function totals({ old, new: next }: RestoreReport['summary']): string {
  const figures = {
    operators: 'operators',
    tasks: 'tasks',
    subtasks: 'subtasks',
    slotsNeeded: 'slots',
    regions: 'regions',
  };
  return (Object.entries(figures) as [keyof typeof figures, string][])
    .map(([key, label]) => `${label} ${grouped(old[key])}${old[key] === next[key] ? '' : ` → ${grouped(next[key])}`}`)
    .join(' · ');
}

function operatorLines(operators: OperatorChange[]): string[] {
  const width = operators.reduce((widest, { name }) => Math.min(32, Math.max(widest, name.length)), 0);
  return operators.flatMap(({ name, status, verdict, changes, cause, wayOut }, index) => {
    const label = VERDICT_LABELS[verdict];
    const what = changes.length ? `${' '.repeat(15 - label.length)}${oneLine(changes.join(', '))}` : '';
    const previous = operators[index - 1];
    return [
      `${MARKS[status]} ${oneLine(name).padEnd(width)}  ${PAINT[verdict](label)}${what}`,
      ...(cause && cause !== previous?.cause ? [`      ${oneLine(cause)}`] : []),
      ...(wayOut && wayOut !== previous?.wayOut ? [`      ${colors.cyan(oneLine(wayOut))}`] : []),
    ];
  });
}

function overrideLines(overrides: ParallelismOverrides): string[] {
  return 'line' in overrides
    ? [colors.bold('To give the real job this parallelism'), overrides.line, ...overrides.notes.map(colors.dim)]
    : [colors.bold('No pipeline.jobvertex-parallelism-overrides line can apply this'), oneLine(overrides.reason)];
}

export function diffText(report: RestoreReport, overrides: ParallelismOverrides | undefined): string {
  const tasks = report.tasks
    .filter(({ status }) => status !== 'same')
    .flatMap(({ name, status, changes }) => [
      `${MARKS[status]} ${oneLine(name)}`,
      ...(changes.length ? [`      ${oneLine(changes.join('; '))}`] : []),
    ]);
  const sections = [
    [totals(report.summary)],
    tasks.length ? [colors.bold('Tasks'), ...tasks] : [],
    [colors.bold('Operators'), ...operatorLines(report.operators)],
    overrides ? overrideLines(overrides) : [],
    [colors.bold(HEADLINE[report.restore](oneLine(report.headline))), ...report.notes.map(colors.dim)],
  ];
  return sections
    .filter((lines) => lines.length)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
