import { languages, LanguageStatusSeverity, window, type Disposable } from 'vscode';
import { BASELINE_STATUS } from '../../../server/protocol.ts';
import type { Server } from '../server.ts';
import type { Baselines } from './baselines.ts';
import { plain } from './messages.ts';

const VERDICTS = {
  ok: '$(check) Savepoint restores',
  fails: '$(warning) Savepoint breaks',
  unknown: '$(question) Restore unknown',
};
const DELAY_MILLISECONDS = 300;

/** No finding may mean that all is well, that nothing is known, or that there is no baseline. This says which. */
export function showRestoreStatus(server: Server, baselines: Baselines): Disposable[] {
  const item = languages.createLanguageStatusItem('sluice.restore', { language: 'sluice' });
  item.name = 'Savepoint Baseline';
  item.text = 'No baseline';
  item.command = { title: 'Choose', command: 'sluice.pickBaseline' };

  const update = async () => {
    const document = window.activeTextEditor?.document;
    if (document?.languageId !== 'sluice') return;
    const uri = document.uri.toString();
    const { label, problem, restore } = await server.client.sendRequest(BASELINE_STATUS, { uri });
    if (window.activeTextEditor?.document !== document) return;
    item.text = restore ? VERDICTS[restore] : label ? 'Savepoint not checked' : 'No baseline';
    item.detail = plain(label ? `against ${label}` : (baselines.problemWith(uri) ?? problem ?? ''));
    item.severity = restore === 'fails' ? LanguageStatusSeverity.Warning : LanguageStatusSeverity.Information;
  };
  let timer: NodeJS.Timeout | undefined;
  const schedule = () => {
    clearTimeout(timer);
    // A server that is restarting analyses the file again.
    timer = setTimeout(() => update().catch(() => undefined), DELAY_MILLISECONDS);
  };
  return [
    item,
    server.onAnalyzed(schedule),
    baselines.onDidChange(schedule),
    window.onDidChangeActiveTextEditor(schedule),
    { dispose: () => clearTimeout(timer) },
  ];
}
