/** Pictures as files. The command line and the extension load this only when they draw. */
import { LimitExceeded } from '../../server/flink/limits.ts';
import type { ExportFormat, ShownFile } from '../model/messages.ts';
import { hasJob, Model } from '../model/model.ts';
import { selectSubtask, type Selection } from '../model/selection.ts';
import type { Viewpoint } from '../model/viewpoint.ts';
import { tryOut } from '../model/whatIf.ts';
import { sizeRefusal } from '../views/index.ts';
import { warningsFor } from './warnings.ts';
import { toMermaid } from './mermaid.ts';
import { toSvg } from './svg.tsx';

export { offlinePage, webviewPage } from './page.tsx';

/** Unset when there is no job. Mermaid draws the tasks for every view but the operators. Throws `LimitExceeded`. */
export function exportView(file: ShownFile, viewpoint: Viewpoint, format: ExportFormat): string | undefined {
  if (!hasJob(file.snapshot)) return undefined;
  const { view, whatIf } = viewpoint;
  const written = new Model(file.snapshot);
  const attempt = tryOut(written, whatIf);
  const { model } = attempt;
  if (!model.plan.summary.operators) return undefined;
  // Mermaid has every operator and edge in either layer.
  const refusal = sizeRefusal(model.plan, format === 'mermaid' ? 'operators' : view);
  if (refusal) throw new LimitExceeded(refusal);
  const warnings = warningsFor(file, written, attempt);
  return format === 'mermaid'
    ? toMermaid(model, view === 'operators' ? view : 'tasks', warnings)
    : toSvg(file.name, model, viewpoint, warnings);
}

export function subtaskSelection({ snapshot }: ShownFile, vertex: number, index: number): Selection | undefined {
  const model = hasJob(snapshot) ? new Model(snapshot) : undefined;
  const task = model?.plan.jobGraph.vertices[vertex];
  return model && task && selectSubtask(model, task, index);
}
