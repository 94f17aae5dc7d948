import type { Connection } from 'vscode-languageserver';
import { SNAPSHOT, WHAT_IF_EDITS } from '../protocol.ts';
import { snapshotOf } from '../panel/snapshot.ts';
import { whatIfEdits } from '../panel/whatIfEdits.ts';
import { toTextEdits, type Workspace } from './workspace.ts';

export function handlePanelRequests(connection: Connection, workspace: Workspace): void {
  connection.onRequest(SNAPSHOT, ({ uri }) => {
    const { label } = workspace.baselines.statusOf(uri);
    const baseline = workspace.baselines.of(uri);
    const file = workspace.get(uri);
    return file ? { ...snapshotOf(file.analysis, baseline), baseline: baseline && label } : null;
  });
  connection.onRequest(WHAT_IF_EDITS, ({ uri, whatIf }) => {
    const file = workspace.toEdit(uri);
    return file ? toTextEdits(file, whatIfEdits(file.analysis, whatIf)) : [];
  });
}
