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
import { analyze, type Analysis, type AnalysisOptions } from '../analysis/analyze.ts';
import { analyzeText, type TextAnalysis } from '../sources/sluice/analyzeText.ts';
import { Baselines, type BaselineEvents } from './baselines/baselines.ts';
import { LoadedJobs } from './jobs/loadedJobs.ts';
import type { Host } from './jobs/readers.ts';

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

export interface WorkspaceEvents extends Omit<BaselineEvents, 'onReplaced'> {
  /** Without a file, it has been closed. */
  onAnalyzed(uri: string, file: OpenFile | undefined): void;
}

/**
 * Every job that the editor has open, by key. A `.sluice` file's key is its URI. It is always ready, and is analysed at
 * most once per version, when someone needs it. Any other job has to be loaded, and is in `jobs`.
 */
export class Workspace {
  readonly jobs: LoadedJobs;
  readonly baselines: Baselines;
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
  private readonly pending = new Set<string>();
  private severities: AnalysisOptions['severities'];

  constructor(
    connection: Connection,
    host: Host,
    private readonly events: WorkspaceEvents,
  ) {
    this.jobs = new LoadedJobs(host);
    this.baselines = new Baselines(this.jobs, { ...events, onReplaced: (uri) => this.invalidate(uri) });
    this.documents.onDidOpen(({ document }) => this.baselines.open(document.uri));
    this.documents.onDidChangeContent(({ document }) => this.invalidate(document.uri));
    this.documents.onDidClose(({ document }) => {
      this.baselines.close(document.uri);
      this.invalidate(document.uri);
    });
    this.documents.listen(connection);
  }

  get(uri: string): OpenFile | undefined {
    const document = this.documents.get(uri);
    if (document && !this.files.has(uri)) {
      const analysis = analyzeText(document.getText(), this.optionsFor(uri));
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

  /** Of an open file, or of a loaded job as it was last read. It never waits for a load. */
  analysisOf(key: string): { analysis: Analysis; options: AnalysisOptions } | undefined {
    const options = this.optionsFor(key);
    const source = this.jobs.get(key)?.last?.analysis.source;
    const analysis = source ? analyze(source, options) : this.get(key)?.analysis;
    return analysis && { analysis, options };
  }

  setSeverities(severities: AnalysisOptions['severities']): void {
    this.severities = severities;
    for (const uri of this.documents.keys()) this.invalidate(uri);
  }

  private optionsFor(key: string): AnalysisOptions {
    return { baseline: this.baselines.of(key), severities: this.severities };
  }

  /**
   * The connection handles one message in each turn of the event loop. Waiting for a turn in which the file has not
   * changed therefore analyses a burst of edits once, and delays a single edit by no fixed time.
   */
  private invalidate(uri: string): void {
    this.files.delete(uri);
    if (this.pending.has(uri)) return;
    this.pending.add(uri);
    const whenQuiet = (version: number | undefined) =>
      setImmediate(() => {
        const latest = this.documents.get(uri)?.version;
        if (latest !== version) return whenQuiet(latest);
        this.pending.delete(uri);
        return this.events.onAnalyzed(uri, this.get(uri));
      });
    whenQuiet(-1);
  }
}
