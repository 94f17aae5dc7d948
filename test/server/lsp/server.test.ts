import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type * as L from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { startLsp, type LspClient } from '../../support/lspClient.ts';

const uri = 'file:///my%20jobs/job.sluice';
const textDocument = { uri };
const JOB =
  'source 订单 (label: "😀", uid: "a", parallelism: 2) |> sink out (print)\r\n订单   |> keyBy |> sink (print)';
const OUT = { line: 0, character: JOB.indexOf('out') };
const WARNING = 'chain-broken-by-parallelism';

describe('the language server', () => {
  let lsp: LspClient;
  let diagnostics: L.Diagnostic[];
  const ask = <Result>(method: string, params: object = {}) =>
    lsp.connection.sendRequest<Result>(`textDocument/${method}`, { textDocument, ...params });
  const edited = (edits: L.TextEdit[]) => TextDocument.applyEdits(TextDocument.create(uri, 'sluice', 1, JOB), edits);
  const editsOf = ({ documentChanges }: L.WorkspaceEdit) => {
    const [change] = documentChanges as L.TextDocumentEdit[];
    assert.deepEqual(change!.textDocument, { uri, version: 1 });
    return change!.edits as L.TextEdit[];
  };
  const warningIn = (found: L.Diagnostic[]) => found.find(({ code }) => code === WARNING);

  beforeEach(async () => {
    lsp = await startLsp();
    diagnostics = await lsp.open(uri, JOB);
  });
  afterEach(async () => assert.equal(await lsp.stop(), 0));

  it('publishes a finding at the right place, with its other end and its page of the manual', () => {
    const { range, severity, relatedInformation, codeDescription } = warningIn(diagnostics)!;
    assert.deepEqual([range.start, severity], [OUT, 2]);
    assert.deepEqual(relatedInformation![0]!.location.range.start, { line: 0, character: 7 });
    const manual = new URL(codeDescription!.href);
    assert.ok(readFileSync(manual, 'utf8').includes(`### ${manual.hash.slice(1)}`));
  });

  it('follows edits, and clears a closed file', async () => {
    const at = JOB.indexOf('2');
    const range = { start: { line: 0, character: at }, end: { line: 0, character: at + 1 } };
    assert.equal(warningIn(await lsp.change(uri, { range, text: '1' })), undefined);
    assert.equal((await lsp.change(uri, { text: 'source (' }))[0]!.code, 'syntax-error');
    assert.deepEqual(await lsp.notify(uri, 'textDocument/didClose', { textDocument }), []);
    assert.equal(await ask('hover', { position: OUT }), null);
  });

  it('takes severities and hints from the settings, and names the nonsense there', async () => {
    const configure = (sluice: unknown) =>
      lsp.notify(uri, 'workspace/didChangeConfiguration', { settings: { sluice } });
    const hints = async () =>
      (
        await ask<L.InlayHint[]>('inlayHint', {
          range: { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } },
        })
      ).map(({ label }) => label);
    assert.deepEqual(await hints(), ['task 1', '×1', 'task 2']);
    assert.equal(
      warningIn(await configure({ rules: { [WARNING]: 'error' }, inlayHints: { tasks: false } }))!.severity,
      1,
    );
    assert.deepEqual(await hints(), ['×1']);
    assert.equal(warningIn(await configure({ rules: { [WARNING]: 'loud' } }))!.severity, 2);
    assert.equal(warningIn(await configure(null))!.severity, 2);
    const slips = { 'mising-uid': 'off', 'few-keys': 'warn1ng', '[x](command:y)': 'off' };
    await configure({ rules: slips });
    await configure({ rules: slips, inlayHints: { tasks: 0 } });
    assert.deepEqual(lsp.shown, [
      `Sluice: The setting sluice.rules for ${WARNING} takes error, warning, info, hint or off, not "loud".`,
      'Sluice: "mising-uid" in sluice.rules is no finding. Did you mean "missing-uid"? ' +
        'The setting sluice.rules for few-keys takes error, warning, info, hint or off, not "warn1ng". Did you mean "warning"? ' +
        '"?x??command?y?" in sluice.rules is no finding.',
      'Sluice: The setting sluice.inlayHints.tasks takes true or false.',
    ]);
  });

  it('answers about the job', async () => {
    assert.match(
      ((await ask<L.Hover>('hover', { position: OUT })).contents as L.MarkupContent).value,
      /3 tasks · 4 subtasks/,
    );
    assert.match((await ask<L.CodeLens[]>('codeLens'))[0]!.command!.title, /^3 tasks/);
    assert.deepEqual(
      (await ask<L.DocumentSymbol[]>('documentSymbol')).map(({ name }) => name),
      ['订单 → out', '订单 → sink'],
    );
    assert.deepEqual((await ask<L.SemanticTokens>('semanticTokens/full')).data.slice(0, 5), [0, 7, 2, 0, 1]);
    assert.deepEqual(await ask('foldingRange'), []);
    const items = await ask<L.CompletionItem[]>('completion', { position: { line: 1, character: 17 } });
    assert.ok(items.some(({ label }) => label === 'reduce'));
  });

  it('finds and renames a name', async () => {
    const position = { line: 1, character: 1 };
    assert.deepEqual((await ask<L.Location>('definition', { position })).range.start, { line: 0, character: 7 });
    assert.equal(
      (await ask<L.Location[]>('references', { position, context: { includeDeclaration: false } })).length,
      1,
    );
    const renaming = await ask<L.WorkspaceEdit>('rename', { position, newName: 'orders' });
    assert.equal(edited(editsOf(renaming)), JOB.replaceAll('订单', 'orders'));
    await assert.rejects(ask('rename', { position, newName: 'out' }), /already taken/);
  });

  it('gives fixes only to a client that asks for their kind', async () => {
    const count = async (only: string[]) =>
      (await ask<L.CodeAction[]>('codeAction', { range: { start: OUT, end: OUT }, context: { diagnostics: [], only } }))
        .length;
    for (const kind of ['source.fixAll', 'source.organizeImports', 'refactor', 'quickfix.other', 'quick'])
      assert.equal(await count([kind]), 0, kind);
    for (const kind of ['quickfix', '']) assert.ok(await count(['refactor', kind]), kind);
  });

  it('completes with snippets, and with a range to insert and one to replace', async () => {
    const items = await ask<L.CompletionItem[]>('completion', { position: { line: 1, character: 10 } });
    const at = (character: number) => ({ start: { line: 1, character: 8 }, end: { line: 1, character } });
    assert.deepEqual(items.find(({ label }) => label === 'map')!.textEdit, {
      newText: 'map',
      insert: at(10),
      replace: at(13),
    });
    assert.equal(items.find(({ label }) => label === 'keyedWindow')!.insertTextFormat, 2);
  });

  it('fixes and formats', async () => {
    const [fix] = await ask<L.CodeAction[]>('codeAction', {
      range: { start: OUT, end: OUT },
      context: { diagnostics: [] },
    });
    assert.equal(edited(editsOf(fix!.edit!)), JOB.replace('(print)', '(print, parallelism: 2)'));
    const edits = await ask<L.TextEdit[]>('formatting', { options: { tabSize: 2, insertSpaces: true } });
    assert.equal(edited(edits), `${JOB.replace('   ', ' ')}\r\n`);
  });
});
