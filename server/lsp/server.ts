import { createConnection } from 'vscode-languageserver/node';
import type { ClientOptions } from '../protocol.ts';
import { abilitiesOf } from './abilities.ts';
import { chooseDefaultBaseline, handleBaselineRequests } from './baselineRequests.ts';
import { publish } from './diagnostics.ts';
import { editCapabilities, handleEdits } from './edits.ts';
import type { Editor } from './editor.ts';
import { CAPABILITIES, handleFeatures } from './features.ts';
import { Gate } from './gate.ts';
import { handlePanelRequests } from './panelRequests.ts';
import { followSettings, readSettings } from './settings.ts';
import { Workspace } from './workspace.ts';

/** Speaks LSP on standard input and output until the client exits. */
export function startServer(): void {
  const gate: Gate = new Gate((uri) => workspace.markOutOfStep(uri));
  const connection = createConnection(gate.reader, gate.writer, { messageStrategy: gate });
  const editor: Editor = { commands: false, can: abilitiesOf({}), settings: readSettings(undefined) };
  const workspace = new Workspace(connection, (uri, file) => {
    if (gate.phase === 'running') publish(connection, uri, file, editor);
  });

  connection.onInitialize(({ initializationOptions, capabilities }) => {
    editor.commands = (initializationOptions as ClientOptions | null | undefined)?.commands === true;
    editor.can = abilitiesOf(capabilities);
    return { capabilities: { ...CAPABILITIES, ...editCapabilities(editor) }, serverInfo: { name: 'sluice' } };
  });
  followSettings(connection, editor, (before) => {
    if (gate.phase !== 'running') return;
    const { severities, inlayHints, gitBaseline } = editor.settings;
    workspace.setSeverities(severities);
    if (gitBaseline !== before.gitBaseline)
      for (const uri of workspace.documents.keys()) chooseDefaultBaseline(workspace, uri, editor);
    if (editor.can.refreshesHints && JSON.stringify(inlayHints) !== JSON.stringify(before.inlayHints))
      connection.languages.inlayHint.refresh().catch(() => undefined);
  });
  handleFeatures(connection, workspace, editor);
  handleEdits(connection, workspace, editor);
  handlePanelRequests(connection, workspace);
  handleBaselineRequests(connection, workspace, editor);
  connection.listen();
}
