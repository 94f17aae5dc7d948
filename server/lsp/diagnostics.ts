import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DiagnosticSeverity, type Connection, type Diagnostic } from 'vscode-languageserver';
import { isPlanned } from '../analysis/analyze.ts';
import { headlineOf } from '../features/verdict.ts';
import type { Severity } from '../findings/finding.ts';
import type { TextFinding } from '../sources/sluice/analyzeText.ts';
import { ANALYZED, EXPLAIN_COMMAND } from '../protocol.ts';
import type { Editor } from './editor.ts';
import type { OpenFile } from './workspace.ts';

const SEVERITY: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

// The server runs as dist/cli.cjs, and the manual ships beside dist/.
const manualUrl = () => pathToFileURL(join(__dirname, '..', 'docs', 'rules.md')).href;

export function toDiagnostic(
  { document, rangeOf }: OpenFile,
  { code, severity, message, place, related }: TextFinding,
  { commands, can }: Editor,
): Diagnostic {
  const href = commands ? `command:${EXPLAIN_COMMAND}?%22${code}%22` : `${manualUrl()}#${code}`;
  return {
    source: 'sluice',
    code,
    codeDescription: can.codeDescription ? { href } : undefined,
    severity: SEVERITY[severity],
    message,
    range: rangeOf(place),
    relatedInformation: (can.relatedInformation ? related : undefined)?.map((other) => ({
      message: other.message,
      location: { uri: document.uri, range: rangeOf(other.place) },
    })),
  };
}

export function publish(connection: Connection, uri: string, file: OpenFile | undefined, editor: Editor): void {
  if (!file) return void connection.sendDiagnostics({ uri, diagnostics: [] });
  const { analysis } = file;
  const { version } = file.document;
  void connection.sendDiagnostics({
    uri,
    version: editor.can.diagnosticsVersion ? version : undefined,
    diagnostics: analysis.findings.map((finding) => toDiagnostic(file, finding, editor)),
  });
  if (!editor.commands) return;
  const headline = isPlanned(analysis) ? headlineOf(analysis) : undefined;
  void connection.sendNotification(ANALYZED, { uri, version, headline });
}
