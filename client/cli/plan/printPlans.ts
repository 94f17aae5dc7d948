import { basename } from 'node:path';
import { analyzeText, type TextAnalysis } from '../../../server/sources/sluice/analyzeText.ts';
import { NOT_SIMULATED_NOTE } from '../../../server/explain/schedule.ts';
import { failOver, type Failure } from '../../../server/flink/scheduler/failover.ts';
import type { Plan } from '../../../server/flink/plan.ts';
import { canSimulate } from '../../../server/flink/scheduler/schedule.ts';
import { planJson } from '../../../server/export/planJson.ts';
import type { View } from '../../../media/model/view.ts';
import { analysisOptions, type AnalysisFlags } from '../analysisFlags.ts';
import { UNREADABLE } from '../checked.ts';
import { drawPlan, type DrawingOptions } from '../drawings.ts';
import { expandFolders, FileError, readText } from '../files.ts';
import { printableJson } from '../../../server/text/printable.ts';
import { findingsText } from '../findingsText.ts';
import { fail, forEachFile, UsageError } from '../usage.ts';
import { checkTaskManager, findSubtask } from './failure.ts';
import { planText } from './planText.ts';

export interface PlanFlags extends AnalysisFlags {
  format: 'text' | 'json' | DrawingOptions['format'];
  view?: View;
  fail?: string;
  failTaskManager?: number;
  events?: boolean;
}

function failureOf(plan: Plan, flags: PlanFlags): Failure | undefined {
  if (flags.fail === undefined && flags.failTaskManager === undefined) return undefined;
  if (!canSimulate(plan)) throw new UsageError(NOT_SIMULATED_NOTE);
  if (flags.fail === undefined) return { taskManager: checkTaskManager(plan, flags.failTaskManager!) };
  const { vertex, index } = findSubtask(plan, flags.fail);
  return { subtask: plan.executionGraph.firstSubtask[vertex.index]! + index };
}

function report(path: string, analysis: TextAnalysis, flags: PlanFlags): string {
  const { events } = flags;
  const plan = analysis.valid ? analysis.plan : undefined;
  const failure = plan && failureOf(plan, flags);
  const failover = failure && failOver(plan, failure, { events });
  if (flags.format === 'json') return `${printableJson(planJson(analysis, { failover, events }))}\n`;
  return (plan ? planText(path, plan, { failover, events }) : '') + findingsText(path, analysis);
}

async function draw(path: string, analysis: TextAnalysis, format: DrawingOptions['format'], flags: PlanFlags) {
  const { plan, valid, text, findings } = analysis;
  process.stderr.write(findingsText(path, { text, findings: findings.filter(({ severity }) => severity === 'error') }));
  if (!plan || !valid) return;
  const failed = flags.fail === undefined ? undefined : findSubtask(plan, flags.fail);
  const fail = failed && { vertex: failed.vertex.index, index: failed.index };
  const drawing = await drawPlan(analysis, { format, title: basename(path), view: flags.view, fail });
  process.stdout.write(`${drawing.trimEnd()}\n`);
}

export async function printPlans(paths: string[], flags: PlanFlags): Promise<void> {
  const { format } = flags;
  const options = analysisOptions(flags);
  const files = expandFolders(paths);
  const analyzeFile = (path: string) => {
    const analysis = analyzeText(readText(path), options);
    if (!analysis.valid || analysis.findings.some(({ severity }) => severity === 'error')) fail();
    return analysis;
  };
  if (format !== 'text' && format !== 'json') {
    if (files.length > 1) throw new UsageError(`--format ${format} draws one file at a time`);
    if (flags.events || flags.failTaskManager !== undefined)
      throw new UsageError(`${flags.events ? '--events' : '--fail-task-manager'} goes with --format text or json`);
    return draw(files[0]!, analyzeFile(files[0]!), format, flags);
  }
  if (flags.view) throw new UsageError('--view goes with --format html, svg or mermaid');
  forEachFile(
    files,
    (path) => process.stdout.write(report(path, analyzeFile(path), flags)),
    (_path, error) => {
      // Readers match lines to files by their order, so a file that cannot be planned gets its line too.
      const isUnread = error instanceof FileError;
      if (format !== 'json' || !(isUnread || files.length > 1)) return;
      const code = isUnread ? UNREADABLE.code : 'usage';
      const diagnostics = [
        { code, severity: 'error', message: error.message, line: 1, column: 1, endLine: 1, endColumn: 1 },
      ];
      process.stdout.write(`${printableJson({ diagnostics })}\n`);
    },
  );
}
