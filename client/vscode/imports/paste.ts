import { window, workspace, type Disposable } from 'vscode';
import { plain } from '../shared/messages.ts';

/** Less than any plan, and more than what typing inserts at once. */
const SHORTEST_PLAN = 10;

/** A plan that is pasted into an empty `.sluice` file, or over all of one, becomes a job. */
export function importOnPaste(): Disposable {
  return workspace.onDidChangeTextDocument(({ document, contentChanges: [change, ...more], reason }) => {
    // `reason` is set for undo and redo.
    if (document.languageId !== 'sluice' || reason || !change || more.length) return;
    if (change.text.length < SHORTEST_PLAN || document.getText().trim() !== change.text.trim()) return;
    import('./imports.ts')
      .then(({ importPasted }) => importPasted(document))
      .catch((error: Error) => window.showErrorMessage(plain(`Cannot import the pasted plan. ${error.message}`)));
  });
}
