/** The panel's commands and lifetime. There is one panel, which follows the job being edited. */
import {
  commands,
  Uri,
  ViewColumn,
  window,
  workspace,
  type ExtensionContext,
  type TextDocument,
  type WebviewPanel,
} from 'vscode';
import type { ExportFormat } from '../../../media/model/messages.ts';
import { FIRST_VIEWPOINT } from '../../../media/model/viewpoint.ts';
import { showNewJob } from '../shared/newJob.ts';
import type { Server } from '../shared/server.ts';
import { exportGraph } from './exportGraph.ts';
import { GraphPanel } from './graphPanel.ts';
import { isJobFile } from './snapshots.ts';

const VIEW_TYPE = 'sluice.panel';
const NO_FILE = 'Open a .sluice file, or a plan from Flink, first.';

/** What the walkthrough passes: its button must work while no job is open, and whatever else is. */
const OR_NEW_JOB = 'orNewJob';

/** `target` is a file from a menu, or its address from a code lens. */
async function documentFor(target: unknown): Promise<TextDocument | undefined> {
  if (target instanceof Uri) return workspace.openTextDocument(target);
  const isGuided = target === OR_NEW_JOB;
  if (typeof target === 'string' && !isGuided) return workspace.openTextDocument(Uri.parse(target));
  const active = window.activeTextEditor?.document;
  if (active && (isJobFile(active) || !isGuided)) return active;
  const visible = window.visibleTextEditors.map(({ document }) => document);
  const job =
    visible.find(isJobFile) ?? workspace.textDocuments.findLast((it) => isJobFile(it) && it.uri.scheme !== 'git');
  if (!job) return isGuided ? showNewJob() : undefined;
  // With the job's editor active, the panel opens beside it and does not cover it.
  const { viewColumn } = window.visibleTextEditors.find(({ document }) => document === job) ?? {};
  return (await window.showTextDocument(job, { viewColumn })).document;
}

export function registerPanel(context: ExtensionContext, server: Server): void {
  let current: GraphPanel | undefined;

  async function adopt(panel: WebviewPanel, document: TextDocument) {
    current?.panel.dispose();
    current = new GraphPanel(panel, server, document);
    panel.onDidDispose(() => (current = undefined));
    await current.load(context.extensionUri);
  }

  async function open(target: unknown) {
    const document = await documentFor(target);
    if (!document) return void window.showInformationMessage(NO_FILE);
    if (!current) {
      const placement = { viewColumn: ViewColumn.Beside, preserveFocus: true };
      return adopt(window.createWebviewPanel(VIEW_TYPE, 'Graph', placement), document);
    }
    current.reopen(document);
    const coversEditor = current.panel.viewColumn === window.activeTextEditor?.viewColumn;
    current.panel.reveal(coversEditor ? ViewColumn.Beside : undefined, true);
  }

  /** What the panel shows of the file, else its tasks. */
  async function exportAs(format: ExportFormat) {
    const document = window.activeTextEditor?.document;
    if (current && (current.panel.active || !document || current.shows(document))) await current.export(format);
    else if (document) await exportGraph(server, document, FIRST_VIEWPOINT, format);
    else void window.showInformationMessage(NO_FILE);
  }

  async function deserializeWebviewPanel(panel: WebviewPanel, state: { uri?: string } | undefined) {
    const opening = state?.uri ? workspace.openTextDocument(Uri.parse(state.uri)) : undefined;
    // The file may be gone since.
    const document = await opening?.then(undefined, () => undefined);
    if (document) await adopt(panel, document);
    else panel.dispose();
  }

  context.subscriptions.push(
    commands.registerCommand('sluice.openGraph', open),
    commands.registerCommand('sluice.exportSvg', () => exportAs('svg')),
    commands.registerCommand('sluice.exportMermaid', () => exportAs('mermaid')),
    window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel }),
  );
}
