import { Range, window, workspace, WorkspaceEdit, type Disposable, type TextDocument } from 'vscode';
import { looksLikePlan } from '../../../server/sources/plan/findPlan.ts';
import { plain } from '../shared/messages.ts';

async function convert(document: TextDocument): Promise<void> {
  const { importPlan } = await import('../../../server/export/sluice/importPlan.ts');
  // Read only now, so that what is replaced is what was imported.
  const text = document.getText();
  const edit = new WorkspaceEdit();
  edit.replace(document.uri, new Range(document.positionAt(0), document.positionAt(text.length)), importPlan(text));
  if (!(await workspace.applyEdit(edit))) return;
  const editor = window.activeTextEditor;
  if (editor?.document === document) editor.revealRange(new Range(0, 0, 0, 0));
  window.setStatusBarMessage('Sluice imported the plan. Undo brings the pasted text back.', 8000);
}

/** A plan that is pasted into an empty `.sluice` file, or over all of one, becomes a job. */
export function importOnPaste(): Disposable {
  return workspace.onDidChangeTextDocument(({ document, contentChanges: [change, ...more], reason }) => {
    // `reason` is set for undo and redo.
    if (document.languageId !== 'sluice' || reason || !change || more.length || !looksLikePlan(change.text)) return;
    if (document.getText().trim() !== change.text.trim()) return;
    convert(document).catch((error: Error) =>
      window.showErrorMessage(plain(`Cannot import the pasted plan. ${error.message}`)),
    );
  });
}
