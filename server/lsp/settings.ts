/** The editor's `sluice` settings, whether it sends them or waits to be asked. */
import {
  DidChangeConfigurationNotification,
  MessageType,
  ShowMessageNotification,
  type Connection,
} from 'vscode-languageserver';
import type { TextOptions } from '../sources/sluice/analyzeText.ts';
import type { InlayHintSettings } from '../features/inlayHints.ts';
import { LEVELS } from '../findings/finding.ts';
import { RULES } from '../rules/index.ts';
import { closest, listed } from '../text/wording.ts';
import type { Editor } from './editor.ts';

export interface Settings {
  severities: TextOptions['severities'];
  inlayHints: InlayHintSettings;
  gitBaseline: boolean;
  /** A sentence for each value that was left out. */
  complaints: string[];
}

const SECTION = 'sluice';
const MOST_COMPLAINTS = 5;

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const tableOf = (value: unknown) => (isTable(value) ? value : {});

/** Notifications make links of Markdown, and a folder's settings may come from a stranger. */
const quoted = (text: string) => `"${text.slice(0, 60).replace(/[^\p{L}\p{N} ._-]/gu, '?')}"`;

const didYouMean = (meant: string | undefined) => (meant ? ` Did you mean "${meant}"?` : '');

/** Settings are edited as free JSON, so a value that makes no sense is left out, and named. */
export function readSettings(section: unknown): Settings {
  const { rules, inlayHints, restoreCheck } = tableOf(section);
  const complaints: string[] = [];
  function oneOf<Value>(name: string, written: unknown, values: readonly Value[]): Value | undefined {
    const value = values.find((known) => known === written);
    if (value !== undefined || written === undefined || written === null) return value;
    const words = values.map(String);
    const instead =
      typeof written === 'string' ? `, not ${quoted(written)}.${didYouMean(closest(written, words))}` : '.';
    complaints.push(`The setting ${name} takes ${listed(words, 'or')}${instead}`);
    return undefined;
  }

  // Lua has one form for an empty table and an empty list.
  if (!isTable(rules ?? {}) && JSON.stringify(rules) !== '[]')
    complaints.push('The setting sluice.rules takes a level for each code, as in { "missing-uid": "warning" }.');
  const codes = RULES.map(({ code }) => code);
  const severities: Settings['severities'] = {};
  for (const [code, level] of Object.entries(tableOf(rules))) {
    if (codes.includes(code)) severities[code] = oneOf(`sluice.rules for ${code}`, level, LEVELS);
    else complaints.push(`${quoted(code)} in sluice.rules is no finding.${didYouMean(closest(code, codes))}`);
  }
  const shows = (hint: string) => oneOf(`sluice.inlayHints.${hint}`, tableOf(inlayHints)[hint], [true, false]) ?? true;
  return {
    severities,
    inlayHints: { parallelism: shows('parallelism'), tasks: shows('tasks') },
    gitBaseline: oneOf('sluice.restoreCheck.baseline', tableOf(restoreCheck).baseline, ['git', 'none']) !== 'none',
    complaints,
  };
}

/** Keeps `editor.settings` current, and calls `onChange` with the ones that they replace. */
export function followSettings(connection: Connection, editor: Editor, onChange: (before: Settings) => void): void {
  let latest = 0;
  const take = (section: unknown) => {
    const before = editor.settings;
    editor.settings = readSettings(section);
    const fresh = editor.settings.complaints.filter((complaint) => !before.complaints.includes(complaint));
    const message = `Sluice: ${fresh.slice(0, MOST_COMPLAINTS).join(' ')}`;
    if (fresh.length)
      void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
    onChange(before);
  };
  const ask = () => {
    const asked = ++latest;
    connection.workspace.getConfiguration(SECTION).then(
      (section: unknown) => asked === latest && take(section),
      () => connection.console.warn('The editor did not give its settings, so they stay as they were.'),
    );
  };

  connection.onInitialized(() => {
    // Sluice's own extension sends its settings before it opens a file, and at every change.
    if (editor.commands) return;
    if (editor.can.registersForSettings)
      connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION }).catch(() => undefined);
    if (editor.can.givesSettings) ask();
  });
  connection.onDidChangeConfiguration(({ settings }) => {
    const section = tableOf(settings)[SECTION];
    if (section === undefined && editor.can.givesSettings) return ask();
    latest++;
    take(section);
  });
}
