import {
  commands,
  Disposable,
  EventEmitter,
  RelativePattern,
  Selection,
  TextEditorRevealType,
  Uri,
  window,
  workspace,
  WorkspaceEdit,
  type TextDocument,
  type TextEditorSelectionChangeEvent,
  type ViewColumn,
} from 'vscode';
import type { MissingFile, Outcome, ShownFile } from '../../../media/model/messages.ts';
import { SNAPSHOT, WRITE_WHAT_IF, type Change, type Span } from '../../../server/protocol.ts';
import { nameOfFile } from '../shared/files.ts';
import type { Server } from '../shared/server.ts';
import { DELETED, isDeleted } from './deletion.ts';
import type { Shown } from './shown.ts';

/** A `.sluice` file in the panel: its job, its cursor, and edits in the other direction. */
export class ShownDocument implements Shown {
  readonly uri: string;
  readonly name: string;
  private readonly changed = new EventEmitter<void>();
  private readonly moved = new EventEmitter<{ cursor: number; version: number }>();
  readonly onDidChange = this.changed.event;
  /** The user has put the cursor at this offset of this version. */
  readonly onDidMoveCursor = this.moved.event;
  private readonly subscriptions: Disposable;
  /** What the panel itself has selected in the editor, which must not come back as the user's choice. */
  private revealed?: Selection;

  /** `freeColumn` is where its editor can open without covering the panel. */
  constructor(
    private readonly server: Server,
    private document: TextDocument,
    private readonly freeColumn: () => ViewColumn | undefined = () => undefined,
  ) {
    this.uri = document.uri.toString();
    this.name = nameOfFile(document.uri);
    const noteChange = (uri: string | Uri) => uri.toString() === this.uri && this.changed.fire();
    // A file's name may hold characters that a pattern gives a meaning to, so all of its folder is watched.
    const folder = new RelativePattern(Uri.joinPath(document.uri, '..'), '*');
    const watcher = document.isUntitled ? undefined : workspace.createFileSystemWatcher(folder, false, true, false);
    this.subscriptions = Disposable.from(
      this.changed,
      this.moved,
      ...(watcher ? [watcher, watcher.onDidCreate(noteChange), watcher.onDidDelete(noteChange)] : []),
      // The watcher says nothing of a file whose folder is deleted.
      workspace.onDidDeleteFiles(() => this.changed.fire()),
      window.tabGroups.onDidChangeTabs(({ closed }) => closed.length && this.changed.fire()),
      server.onAnalyzed(({ uri }) => noteChange(uri)),
      workspace.onDidCloseTextDocument(({ uri, isUntitled }) => isUntitled && noteChange(uri)),
      window.onDidChangeTextEditorSelection((event) => this.follow(event)),
    );
  }

  get version(): number {
    return this.document.version;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  async fetch(whatIf: readonly Change[]): Promise<ShownFile | MissingFile | undefined> {
    const { uri, name } = this;
    const text = await this.whyGone();
    if (text) return { uri, name, notice: { text } };
    const { version, languageId } = await this.opened();
    if (languageId !== 'sluice') return { uri, name, notice: { text: 'Its language is no longer Sluice.' } };
    const snapshot = await this.server.client.sendRequest(SNAPSHOT, { uri, whatIf });
    return snapshot ? { uri, name, version, snapshot } : undefined;
  }

  /** As one edit. The editor then takes the focus, so that one Undo takes the edit back. */
  async apply(whatIf: readonly Change[], version: number | undefined): Promise<Outcome> {
    const document = await this.opened();
    const { client } = this.server;
    const written = await client.sendRequest(WRITE_WHAT_IF, { key: this.uri, version, whatIf });
    if (written.type !== 'edits') return written;
    const edit = new WorkspaceEdit();
    edit.set(document.uri, await client.protocol2CodeConverter.asTextEdits(written.edits));
    if (version !== document.version || !(await workspace.applyEdit(edit)))
      return { type: 'refusal', reason: 'The file has changed meanwhile, or cannot be edited.' };
    const outcome = { type: 'written', version: document.version } as const;
    await this.showEditor(true);
    return outcome;
  }

  /** Takes back the edit that made this version, unless another has followed. */
  async undo(version: number): Promise<void> {
    await this.showEditor(true);
    if (version === this.document.version) await commands.executeCommand('undo');
  }

  async reveal({ start, end }: Span, takeFocus: boolean): Promise<void> {
    const document = await this.opened();
    const selection = (this.revealed = new Selection(document.positionAt(start), document.positionAt(end)));
    const editor = await this.showEditor(takeFocus);
    editor.selection = selection;
    editor.revealRange(selection, TextEditorRevealType.InCenterIfOutsideViewport);
  }

  private async showEditor(takeFocus: boolean) {
    const document = await this.opened();
    const visible = window.visibleTextEditors.find((editor) => editor.document === document);
    if (visible && !takeFocus) return visible;
    return window.showTextDocument(document, {
      viewColumn: visible?.viewColumn ?? this.freeColumn(),
      preserveFocus: !takeFocus,
    });
  }

  /** Unsaved text is still a job, even where its file is gone. */
  private async whyGone(): Promise<string | undefined> {
    const { uri, isUntitled, isClosed, isDirty } = this.document;
    if (isUntitled) return isClosed ? 'It has been closed.' : undefined;
    return (isClosed || !isDirty) && (await isDeleted(uri)) ? DELETED : undefined;
  }

  /** VS Code closes a document some time after its last editor, and the server then forgets it. */
  private async opened(): Promise<TextDocument> {
    if (this.document.isClosed) this.document = await workspace.openTextDocument(this.document.uri);
    return this.document;
  }

  /** Whether this is of that very document. The next untitled file gets the name of one that was closed. */
  isOf(document: TextDocument): boolean {
    return document === this.document || (!document.isUntitled && document.uri.toString() === this.uri);
  }

  private follow({ textEditor: { document }, selections: [selection], kind }: TextEditorSelectionChangeEvent): void {
    // Without a kind, an edit elsewhere pushed the cursor along.
    if (!selection || kind === undefined || !this.isOf(document) || this.revealed?.isEqual(selection)) return;
    this.revealed = undefined;
    this.moved.fire({ cursor: document.offsetAt(selection.active), version: document.version });
  }
}
