/** Keeps a webview in step with a document: the job, the cursor, and edits in the other direction. */
import { randomUUID } from 'node:crypto';
import {
  Selection,
  TextEditorRevealType,
  Uri,
  ViewColumn,
  window,
  workspace,
  WorkspaceEdit,
  type TextDocument,
  type TextEditorSelectionChangeEvent,
  type WebviewPanel,
} from 'vscode';
import { State } from 'vscode-languageclient/node';
import type { ExportFormat, FromPanel, ToPanel } from '../../../media/model/messages.ts';
import { FIRST_VIEWPOINT, type Viewpoint } from '../../../media/model/viewpoint.ts';
import { WHAT_IF_EDITS, type Span, type WhatIf } from '../../../server/protocol.ts';
import { tickStep } from '../shared/newJob.ts';
import type { Server } from '../shared/server.ts';
import { exportGraph } from './exportGraph.ts';
import { fetchFile, isJobFile, nameOf } from './snapshots.ts';

const SERVER_DOWN = "Sluice's language server has stopped. The picture is redrawn when it is back.";

export class GraphPanel {
  private viewpoint: Viewpoint = FIRST_VIEWPOINT;
  /** One request is in flight at a time, and one more follows if anything happened meanwhile. */
  private fetching = false;
  private stale = false;
  private disposed = false;
  /** The walkthrough's step is ticked once for each time that the panel is asked for, when it has a job to show. */
  private owesTick = true;
  /** The version of the document that the panel's offsets belong to. */
  private shownVersion?: number;
  /** A cursor that is ahead of the picture goes with the next one. */
  private cursor?: number;
  private revealed?: Selection;

  constructor(
    readonly panel: WebviewPanel,
    private readonly server: Server,
    private document: TextDocument,
  ) {
    const isShown = (uri: string | Uri) => uri.toString() === this.document.uri.toString();
    const subscriptions = [
      panel.webview.onDidReceiveMessage((message: FromPanel) =>
        this.receive(message).catch((error: Error) => window.showErrorMessage(`Sluice: ${error.message}`)),
      ),
      server.onAnalyzed(({ uri }) => isShown(uri) && this.refresh()),
      panel.onDidChangeViewState(() => this.stale && this.refresh()),
      server.onStarted(() => this.refresh()),
      server.client.onDidChangeState(
        ({ newState }) => newState === State.Stopped && this.post({ type: 'trouble', message: SERVER_DOWN }),
      ),
      workspace.onDidChangeTextDocument(
        ({ document }) => isShown(document.uri) && !isJobFile(document) && this.refresh(),
      ),
      window.onDidChangeActiveTextEditor(
        (editor) => editor && isJobFile(editor.document) && this.show(editor.document),
      ),
      window.onDidChangeTextEditorSelection((event) => isShown(event.textEditor.document.uri) && this.follow(event)),
    ];
    panel.onDidDispose(() => {
      this.disposed = true;
      for (const subscription of subscriptions) subscription.dispose();
    });
  }

  async load(extension: Uri): Promise<void> {
    const { webviewPage } = await import('../../../media/export/index.ts');
    const { webview } = this.panel;
    const dist = Uri.joinPath(extension, 'dist');
    this.panel.iconPath = Uri.joinPath(extension, 'media', 'icons', 'icon.png');
    const urlOf = (name: string) => webview.asWebviewUri(Uri.joinPath(dist, name)).toString();
    this.panel.title = `Graph: ${nameOf(this.document)}`;
    webview.options = { enableScripts: true, localResourceRoots: [dist] };
    webview.html = webviewPage({ script: urlOf('panel.js'), style: urlOf('panel.css') }, randomUUID());
  }

  shows(document: TextDocument): boolean {
    return document.uri.toString() === this.document.uri.toString();
  }

  show(document: TextDocument): void {
    if (document === this.document) return;
    [this.document, this.shownVersion, this.cursor] = [document, undefined, undefined];
    this.panel.title = `Graph: ${nameOf(document)}`;
    void this.refresh();
  }

  /** As `show`, when the user has asked for the panel again. */
  reopen(document: TextDocument): void {
    this.owesTick = true;
    this.show(document);
    void this.refresh();
  }

  async export(format: ExportFormat): Promise<void> {
    await exportGraph(this.server, await this.opened(), this.viewpoint, format);
  }

  private post(message: ToPanel): void {
    if (!this.disposed) void this.panel.webview.postMessage(message);
  }

  /** VS Code closes a document some time after its last editor, and the server then forgets it. */
  private async opened(): Promise<TextDocument> {
    if (this.document.isClosed) this.document = await workspace.openTextDocument(this.document.uri);
    return this.document;
  }

  private async receive(message: FromPanel): Promise<void> {
    if (message.type === 'ready') await this.refresh();
    else if (message.type === 'viewpoint') this.viewpoint = message.viewpoint;
    else if (message.type === 'reveal') await this.reveal(message.span, message.takeFocus);
    else if (message.type === 'apply') await this.apply(message.whatIf);
    else await this.export(message.format);
  }

  /** A hidden webview is thrown away, and says that it is ready when it is shown again. */
  private async refresh(): Promise<void> {
    this.stale = true;
    if (this.fetching) return;
    this.fetching = true;
    while (this.stale && !this.disposed && this.panel.visible) {
      this.stale = false;
      try {
        const document = await this.opened();
        const { version } = document;
        const file = await fetchFile(this.server, document);
        if (!file || document !== this.document) continue;
        const isCurrent = version === document.version;
        this.post({ type: 'file', file, cursor: isCurrent ? this.cursor : undefined });
        if (file.snapshot.job && this.owesTick) void tickStep('hasShownGraph');
        if (file.snapshot.job) this.owesTick = false;
        if (isCurrent) [this.shownVersion, this.cursor] = [version, undefined];
      } catch (error) {
        const message = this.server.client.isRunning()
          ? `The picture is out of date: ${(error as Error).message}`
          : SERVER_DOWN;
        this.post({ type: 'trouble', message });
      }
    }
    this.fetching = false;
  }

  private follow({ textEditor: { document }, selections: [selection], kind }: TextEditorSelectionChangeEvent): void {
    // Without a kind, an edit elsewhere pushed the cursor along.
    if (!selection || kind === undefined || !isJobFile(document) || this.revealed?.isEqual(selection)) return;
    this.revealed = undefined;
    const cursor = document.offsetAt(selection.active);
    if (document.version === this.shownVersion) this.post({ type: 'cursor', cursor });
    else this.cursor = cursor;
  }

  private async reveal({ start, end }: Span, takeFocus: boolean): Promise<void> {
    const document = await this.opened();
    const visible = window.visibleTextEditors.find((editor) => editor.document === document);
    const beside = this.panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
    const selection = (this.revealed = new Selection(document.positionAt(start), document.positionAt(end)));
    const editor =
      visible && !takeFocus
        ? visible
        : await window.showTextDocument(document, {
            viewColumn: visible?.viewColumn ?? beside,
            preserveFocus: !takeFocus,
            selection,
          });
    editor.selection = selection;
    editor.revealRange(selection, TextEditorRevealType.InCenterIfOutsideViewport);
  }

  /** As one edit, so that one Undo takes it back. */
  private async apply(whatIf: WhatIf): Promise<void> {
    const document = await this.opened();
    const { client } = this.server;
    const { version, uri } = document;
    const edits = await client.sendRequest(WHAT_IF_EDITS, { uri: uri.toString(), whatIf });
    const edit = new WorkspaceEdit();
    edit.set(uri, await client.protocol2CodeConverter.asTextEdits(edits));
    if (version !== document.version || !(await workspace.applyEdit(edit)))
      throw new Error('the file changed meanwhile or cannot be edited, so nothing was applied.');
  }
}
