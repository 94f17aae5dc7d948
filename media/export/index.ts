/** Pictures as files. The command line and the extension load this only when they draw. */
import { LimitExceeded } from '../../server/flink/limits.ts';
import type { ExportFormat, ShownFile } from '../model/messages.ts';
import { hasJob, Model } from '../model/model.ts';
import { resolve, selectSubtask, type Selection } from '../model/selection.ts';
import type { Viewpoint } from '../model/viewpoint.ts';
import { sizeRefusal } from '../views/index.ts';
import { toMermaid } from './mermaid.ts';
import { toSvg } from './svg.tsx';

export { offlinePage, webviewPage } from './page.tsx';

const WIDTH = 900;

/** Unset when there is no job. Mermaid draws the tasks for every view but the operators. Throws `LimitExceeded`. */
export function exportView(
  { name, snapshot }: ShownFile,
  viewpoint: Viewpoint,
  format: ExportFormat,
): string | undefined {
  if (!hasJob(snapshot)) return undefined;
  const { view, selection, whatIf, step, phase } = viewpoint;
  const model = new Model(snapshot, whatIf);
  if (!model.plan.summary.operators) return undefined;
  // Mermaid has every operator and edge in either layer.
  const refusal = sizeRefusal(model.plan, format === 'mermaid' ? 'operators' : view);
  if (refusal) throw new LimitExceeded(refusal);
  if (format === 'mermaid') return toMermaid(model, view === 'operators' ? view : 'tasks');
  // Only a failure is part of the picture; other selections are the reader's own business.
  return toSvg(name, view, {
    model,
    focus: view === 'failover' ? resolve(model, selection) : {},
    width: WIDTH,
    step,
    phase,
  });
}

export function subtaskSelection({ snapshot }: ShownFile, vertex: number, index: number): Selection | undefined {
  const model = hasJob(snapshot) ? new Model(snapshot) : undefined;
  return model && selectSubtask(model, model.plan.jobGraph.vertices[vertex]!, index);
}
