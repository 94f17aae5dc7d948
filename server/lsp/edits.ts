/** The requests that change a file: rename, quick fixes and formatting. */
import * as v from 'valibot';
import * as L from 'vscode-languageserver';
import { format } from '../../grammar/format.ts';
import { codeActions } from '../features/codeActions.ts';
import { rename, renameableAt } from '../features/names.ts';
import { toDiagnostic } from './diagnostics.ts';
import type { Editor } from './editor.ts';
import { FIX_ARGUMENTS } from './schemas.ts';
import { spanOf, toTextEdits, type OpenFile, type Workspace } from './workspace.ts';

/** A client that takes only commands as code actions runs this one, and is sent the edit in return. */
const APPLY_FIX = 'sluice.applyFix';

const refusal = (message: string) => new L.ResponseError(L.LSPErrorCodes.RequestFailed, message);

export function editCapabilities({ can }: Editor): L.ServerCapabilities {
  return {
    renameProvider: can.prepareRename ? { prepareProvider: true } : true,
    codeActionProvider: can.actionLiterals ? { codeActionKinds: [L.CodeActionKind.QuickFix] } : can.appliesEdits,
    executeCommandProvider: !can.actionLiterals && can.appliesEdits ? { commands: [APPLY_FIX] } : undefined,
    documentFormattingProvider: true,
  };
}

export function handleEdits(connection: L.Connection, workspace: Workspace, editor: Editor): void {
  const toWorkspaceEdit = ({ document: { uri, version } }: OpenFile, edits: L.TextEdit[]): L.WorkspaceEdit =>
    editor.can.versionedEdits
      ? { documentChanges: [{ textDocument: { uri, version }, edits }] }
      : { changes: { [uri]: edits } };

  connection.onPrepareRename(({ textDocument, position }) => {
    const file = workspace.toEdit(textDocument.uri);
    const symbol = file && renameableAt(file.analysis, file.document.offsetAt(position));
    return symbol && file.rangeOf(symbol.word);
  });
  connection.onRenameRequest(({ textDocument, position, newName }) => {
    const file = workspace.toEdit(textDocument.uri);
    if (!file) return null;
    const result = rename(file.analysis, file.document.offsetAt(position), newName.trim());
    return 'refusal' in result ? refusal(result.refusal) : toWorkspaceEdit(file, toTextEdits(file, result.edits));
  });

  connection.onCodeAction(({ textDocument: { uri }, range, context: { only } }) => {
    const { can } = editor;
    const file = workspace.isInStep(uri) ? workspace.get(uri) : undefined;
    // Kinds form a tree, whose root is the empty one.
    const isWanted =
      only?.some((kind) => kind === L.CodeActionKind.QuickFix || kind === L.CodeActionKind.Empty) ?? true;
    if (!file || !isWanted || (!can.actionLiterals && !can.appliesEdits)) return [];
    return codeActions(file.analysis, spanOf(file, range)).map(({ title, edits, finding, preferred }) =>
      can.actionLiterals
        ? {
            title,
            kind: L.CodeActionKind.QuickFix,
            isPreferred: can.preferredActions ? preferred : undefined,
            diagnostics: [toDiagnostic(file, finding, editor)],
            edit: toWorkspaceEdit(file, toTextEdits(file, edits)),
          }
        : { title, command: APPLY_FIX, arguments: [uri, file.document.version, toTextEdits(file, edits)] },
    );
  });
  connection.onExecuteCommand(async ({ command, arguments: given }) => {
    if (command !== APPLY_FIX || !editor.can.appliesEdits) return refusal('The server has no such command.');
    const [uri, version, edits] = v.parse(FIX_ARGUMENTS, given);
    const file = workspace.toEdit(uri);
    if (file?.document.version !== version) return refusal('The file has changed since the fix was offered.');
    const { applied } = await connection.workspace.applyEdit(toWorkspaceEdit(file, edits));
    return applied ? null : refusal('The editor did not apply the fix.');
  });

  connection.onDocumentFormatting(({ textDocument }) => {
    const file = workspace.toEdit(textDocument.uri);
    if (!file) return null;
    const { text, plan } = file.analysis;
    const formatted = plan ? format(text) : text;
    return formatted === text ? [] : toTextEdits(file, [{ start: 0, end: text.length, text: formatted }]);
  });
}
