import { basename } from 'node:path';
import colors from 'picocolors';
import type { View } from '../../media/model/view.ts';
import { isPlanned } from '../../server/analysis/analyze.ts';
import { planJson } from '../../server/export/planJson.ts';
import { BadRequest, subtaskToFail, type PlanRequest } from '../../server/export/planRun.ts';
import { verdictOf } from '../../server/export/verdict.ts';
import { planText } from '../../server/export/planText/planText.ts';
import { printableJson } from '../../server/text/printable.ts';
import { reportWillNotRun, UNREADABLE } from './checked.ts';
import { drawPlan, type DrawingOptions } from './drawings.ts';
import { FileError } from './files.ts';
import { findingsText } from './findingsText.ts';
import { Sources, type GivenFlags, type NamedAnalysis } from './sourceArguments.ts';
import { errorText, fail, UsageError } from './usage.ts';

export interface PlanFlags extends GivenFlags, PlanRequest {
  format: 'text' | 'json' | DrawingOptions['format'];
  view?: View;
  ids?: boolean;
}

async function draw(
  { name, isCluster, analysis, passes }: NamedAnalysis,
  format: DrawingOptions['format'],
  flags: PlanFlags,
) {
  const errors = analysis.findings.filter(({ severity }) => severity === 'error');
  process.stderr.write(findingsText(name, { ...analysis, findings: errors }));
  if (!passes && !errors.length) reportWillNotRun(name, verdictOf(analysis));
  if (!isPlanned(analysis) || !analysis.valid) return '';
  const failed = flags.fail === undefined ? undefined : subtaskToFail(analysis.plan, flags.fail);
  const fail = failed && { vertex: failed.vertex.index, index: failed.index };
  const drawing = await drawPlan(analysis, {
    format,
    title: isCluster ? name : basename(name),
    view: flags.view,
    fail,
  });
  return `${drawing.trimEnd()}\n`;
}

async function print(source: NamedAnalysis, flags: PlanFlags): Promise<string> {
  const { name, analysis } = source;
  if (flags.format === 'json') return `${printableJson(planJson(analysis, flags))}\n`;
  if (flags.format !== 'text') return draw(source, flags.format, flags);
  return planText(analysis, { ...flags, name, paint: colors }) + findingsText(name, analysis);
}

function checkFlags({ format, view, events, failTaskManager, ids }: PlanFlags, sources: number): void {
  if (format === 'text' || format === 'json') {
    if (view) throw new UsageError('--view goes with --format html, svg or mermaid');
    return;
  }
  if (sources > 1) throw new UsageError(`--format ${format} draws one file at a time`);
  const unfit = events ? '--events' : ids ? '--ids' : failTaskManager === undefined ? undefined : '--fail-task-manager';
  if (unfit) throw new UsageError(`${unfit} goes with --format text or json`);
}

export function printPlans(operands: string[], flags: PlanFlags): Promise<void> {
  const sources = new Sources(operands, flags);
  checkFlags(flags, sources.paths.length);
  return sources.forEach(
    async (source) => {
      if (!source.passes || !source.analysis.valid) fail();
      const printed = await print(source, flags).catch((error: unknown) => {
        throw error instanceof BadRequest ? new UsageError(error.message) : error;
      });
      process.stdout.write(printed);
    },
    ({ isCluster }, error) => {
      // Readers match lines to sources by their order, so a source that cannot be planned gets its line too.
      const isUnread = error instanceof FileError;
      if (flags.format !== 'json' || !(isUnread || sources.paths.length > 1)) return;
      const where = isCluster ? { subject: 'job' } : { line: 1, column: 1, endLine: 1, endColumn: 1 };
      const diagnostic = {
        code: isUnread ? UNREADABLE.code : 'usage',
        severity: 'error',
        message: errorText(error.message),
        ...where,
      };
      process.stdout.write(`${printableJson({ diagnostics: [diagnostic] })}\n`);
    },
  );
}
