import type { Connection } from 'vscode-languageserver';
import { SNAPSHOT, WRITE_WHAT_IF, type WriteWhatIfParams, type WrittenWhatIf } from '../protocol.ts';
import { snapshotOf } from '../panel/snapshot.ts';
import { toTextEdits, type Workspace } from './workspace.ts';

function writeWhatIf(workspace: Workspace, { key, version, whatIf }: WriteWhatIfParams): WrittenWhatIf {
  const file = workspace.toEdit(key);
  if (file && file.document.version !== version) return { type: 'refusal', reason: 'The file has changed meanwhile.' };
  const written = workspace.analysisOf(key)?.analysis.source.write(whatIf);
  if (written && written.type !== 'edits') return written;
  if (!written || !file) return { type: 'refusal', reason: 'The job is no longer open.' };
  return { type: 'edits', edits: toTextEdits(file, written.edits) };
}

export function handlePanelRequests(connection: Connection, workspace: Workspace): void {
  connection.onRequest(SNAPSHOT, ({ uri, whatIf }) => {
    const { label } = workspace.baselines.statusOf(uri);
    const baseline = workspace.baselines.of(uri);
    const file = workspace.get(uri);
    return file ? { ...snapshotOf(file.analysis, baseline, whatIf), baseline: baseline && label } : null;
  });
  connection.onRequest(WRITE_WHAT_IF, (params) => writeWhatIf(workspace, params));
}
