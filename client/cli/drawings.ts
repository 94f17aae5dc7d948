/** `sluice plan --format html|svg|mermaid`: the panel's views as files. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FIRST_VIEWPOINT } from '../../media/model/viewpoint.ts';
import { LimitExceeded, printableLine, snapshotOf, UsageError, type Analysis } from '../../server/service.ts';
import type { View } from '../../media/model/view.ts';

export const DRAWING_FORMATS = ['html', 'svg', 'mermaid'] as const;

export interface DrawingOptions {
  format: (typeof DRAWING_FORMATS)[number];
  /** For a job without a name. */
  title: string;
  /** Default: the failover if something fails, else the tasks. */
  view?: View;
  /** The subtask that fails. */
  fail?: { vertex: number; index: number };
}

export async function drawPlan(analysis: Analysis, options: DrawingOptions): Promise<string> {
  const { format, title, fail, view = fail ? 'failover' : 'tasks' } = options;
  if (format === 'mermaid' && view !== 'operators' && view !== 'tasks')
    throw new UsageError(`Mermaid can show the operators or the tasks. For the ${view}, use --format svg or html.`);
  const { exportView, offlinePage, subtaskSelection } = await import('../../media/export/index.ts');
  const file = { uri: title, name: title, snapshot: snapshotOf(analysis) };
  const viewpoint = { ...FIRST_VIEWPOINT, view, selection: fail && subtaskSelection(file, fail.vertex, fail.index) };
  if (format === 'html') {
    const bundled = (name: string) => readFileSync(join(__dirname, name), 'utf8');
    const assets = { script: bundled('panel.js'), style: bundled('offline.css') + bundled('panel.css') };
    return offlinePage({ file, viewpoint }, assets, crypto.randomUUID());
  }
  try {
    const drawing = exportView(file, viewpoint, format);
    if (drawing === undefined) throw new UsageError(`${printableLine(title)} has no operators to draw.`);
    return drawing;
  } catch (error) {
    throw error instanceof LimitExceeded ? new UsageError(error.message) : error;
  }
}
