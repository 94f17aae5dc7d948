import {
  LSPErrorCodes,
  ResponseError,
  TextDocumentContentChangeEvent,
  TextDocuments,
  type Connection,
  type Range,
  type TextEdit,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Edit, Span } from '../../grammar/syntax.ts';
import { analyzeText, type TextAnalysis, type TextOptions } from '../sources/sluice/analyzeText.ts';

export interface OpenFile {
  document: TextDocument;
  analysis: TextAnalysis;
  rangeOf(span: Span): Range;
}

export const spanOf = ({ document }: OpenFile, { start, end }: Range): Span => ({
  start: document.offsetAt(start),
  end: document.offsetAt(end),
});

export const toTextEdits = ({ rangeOf }: OpenFile, edits: Edit[]): TextEdit[] =>
  edits.map((edit) => ({ range: rangeOf(edit), newText: edit.text }));

/** The open files, each analysed at most once per version, and only when someone needs it. */
export class Workspace {
  readonly documents = new TextDocuments<TextDocument>({
    create: (uri, ...rest) => {
      this.outOfStep.delete(uri);
      return TextDocument.create(uri, ...rest);
    },
    update: (document, changes, version) => {
      if (changes.some(TextDocumentContentChangeEvent.isFull)) this.outOfStep.delete(document.uri);
      return TextDocument.update(document, changes, version);
    },
  });
  /** The files of which a change was lost, so that the editor's text may differ until it sends all of it again. */
  private readonly outOfStep = new Set<string>();
  private readonly files = new Map<string, OpenFile>();
  private readonly baselines = new Map<string, TextAnalysis | undefined>();
  private readonly pending = new Set<string>();
  private severities: TextOptions['severities'];

  constructor(
    connection: Connection,
    private readonly publish: (uri: string, file: OpenFile | undefined) => void,
  ) {
    this.documents.onDidChangeContent(({ document }) => this.invalidate(document.uri));
    this.documents.onDidClose(({ document }) => {
      this.baselines.delete(document.uri);
      this.invalidate(document.uri);
    });
    this.documents.listen(connection);
  }

  get(uri: string): OpenFile | undefined {
    const document = this.documents.get(uri);
    if (document && !this.files.has(uri)) {
      const analysis = analyzeText(document.getText(), {
        baseline: this.baselines.get(uri),
        severities: this.severities,
      });
      const rangeOf = ({ start, end }: Span) => ({ start: document.positionAt(start), end: document.positionAt(end) });
      this.files.set(uri, { document, analysis, rangeOf });
    }
    return this.files.get(uri);
  }

  markOutOfStep(uri: string): void {
    if (this.documents.get(uri)) this.outOfStep.add(uri);
  }

  isInStep(uri: string): boolean {
    return !this.outOfStep.has(uri) || !this.documents.get(uri);
  }

  /** As `get`, but throws where edits would overwrite text that the server has not seen. */
  toEdit(uri: string): OpenFile | undefined {
    if (this.isInStep(uri)) return this.get(uri);
    const message = 'A change to this file did not reach Sluice. Close the file and open it again.';
    throw new ResponseError(LSPErrorCodes.RequestFailed, message);
  }

  baselineOf(uri: string): TextAnalysis | undefined {
    return this.baselines.get(uri);
  }

  setBaseline(uri: string, baseline: TextAnalysis | undefined): void {
    if (!this.documents.get(uri)) return;
    this.baselines.set(uri, baseline);
    this.invalidate(uri);
  }

  setSeverities(severities: TextOptions['severities']): void {
    this.severities = severities;
    for (const uri of this.documents.keys()) this.invalidate(uri);
  }

  /** There is no fixed delay, but the connection handles one message per turn, so waiting for a quiet turn merges a burst of edits. */
  private invalidate(uri: string): void {
    this.files.delete(uri);
    if (this.pending.has(uri)) return;
    this.pending.add(uri);
    const whenQuiet = (version: number | undefined) =>
      setImmediate(() => {
        const latest = this.documents.get(uri)?.version;
        if (latest !== version) return whenQuiet(latest);
        this.pending.delete(uri);
        return this.publish(uri, this.get(uri));
      });
    whenQuiet(-1);
  }
}
