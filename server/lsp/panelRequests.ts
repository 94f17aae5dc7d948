import type { Connection } from 'vscode-languageserver';
import { PLAN_SNAPSHOT, SNAPSHOT, WHAT_IF_EDITS } from '../protocol.ts';
import { snapshotOf } from '../panel/snapshot.ts';
import { whatIfEdits } from '../panel/whatIfEdits.ts';
import { baselineLabel } from './baselineRequests.ts';
import { toTextEdits, type Workspace } from './workspace.ts';

export function handlePanelRequests(connection: Connection, workspace: Workspace): void {
  connection.onRequest(SNAPSHOT, ({ uri }) => {
    const file = workspace.get(uri);
    return file ? { ...snapshotOf(file.analysis, workspace.baselineOf(uri)), baseline: baselineLabel(uri) } : null;
  });
  connection.onRequest(PLAN_SNAPSHOT, async ({ text }) =>
    (await import('../panel/planSnapshot.ts')).planSnapshot(text),
  );
  connection.onRequest(WHAT_IF_EDITS, ({ uri, whatIf }) => {
    const file = workspace.toEdit(uri);
    return file ? toTextEdits(file, whatIfEdits(file.analysis, whatIf)) : [];
  });
}
