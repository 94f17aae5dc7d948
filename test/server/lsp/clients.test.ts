import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import type * as L from 'vscode-languageserver';
import { MODERN, startLsp, type LspClient } from '../../support/lspClient.ts';
import { CLI } from '../../support/paths.ts';

const uri = 'file:///jobs/job.sluice';
const textDocument = { uri };
const JOB = `// One
// Two
const wide = 2
source a (label: "*a*", uid: "a", parallelism: wide)
  |> sink out (print)
`;
const OUT = { line: 4, character: 10 };
const AT_OUT = { range: { start: OUT, end: OUT }, context: { diagnostics: [] } };
const WARNING = 'chain-broken-by-parallelism';

describe('the language server, by what its client can do', () => {
  let lsp: LspClient;
  const ask = <Result>(method: string, params: object = {}) =>
    lsp.connection.sendRequest<Result>(`textDocument/${method}`, { textDocument, ...params });
  const start = async (capabilities: L.ClientCapabilities, answer?: Parameters<typeof startLsp>[1]) => {
    lsp = await startLsp({ capabilities }, answer);
    return lsp.open(uri, JOB);
  };
  afterEach(async () => assert.equal(await lsp.stop(), 0));

  it('sends nothing that a client has not said it understands', async () => {
    const asked: string[] = [];
    const diagnostics = await start({}, (method) => asked.push(method));
    const warning = diagnostics.find(({ code }) => code === WARNING)!;
    assert.deepEqual(Object.keys(warning).sort(), ['code', 'message', 'range', 'severity', 'source']);
    const { renameProvider, codeActionProvider } = lsp.capabilities;
    assert.deepEqual([renameProvider, codeActionProvider], [true, false]);

    const hover = (await ask<L.Hover>('hover', { position: { line: 3, character: 7 } })).contents as L.MarkupContent;
    assert.equal(hover.kind, 'plaintext');
    assert.match(hover.value, /^Task 1 of 2 `Source: \*a\*`/);
    const [hint] = await ask<L.InlayHint[]>('inlayHint', { range: { start: { line: 0, character: 0 }, end: OUT } });
    assert.equal(typeof hint!.tooltip, 'string');

    for (const position of [
      { line: 5, character: 0 },
      { line: 3, character: 48 },
    ]) {
      const items = await ask<L.CompletionItem[]>('completion', { position });
      assert.ok(items.length);
      for (const { kind, insertTextFormat, textEdit, documentation, command } of items)
        assert.ok(
          kind! <= 18 && !insertTextFormat && 'range' in textEdit! && typeof documentation !== 'object' && !command,
        );
    }
    const symbols = await ask<L.SymbolInformation[]>('documentSymbol');
    assert.deepEqual(
      symbols.map(({ name, kind, containerName, location }) => [name, kind, containerName, location.uri]),
      [
        ['wide', 14, undefined, uri],
        ['a → out', 3, undefined, uri],
        ['a', 12, 'a → out', uri],
        ['out', 12, 'a → out', uri],
      ],
    );
    assert.deepEqual(Object.keys(await ask<L.WorkspaceEdit>('rename', { position: OUT, newName: 'o' })), ['changes']);
    await lsp.notify(uri, 'workspace/didChangeConfiguration', {
      settings: { sluice: { inlayHints: { tasks: false } } },
    });
    assert.deepEqual(await ask('codeAction', AT_OUT), []);
    assert.deepEqual(asked, []);
  });

  it('keeps to the formats, folds and tokens that a client lists', async () => {
    await start({
      textDocument: {
        hover: { contentFormat: ['plaintext', 'markdown'] },
        foldingRange: { rangeLimit: 1, foldingRangeKind: { valueSet: ['imports'] } },
        semanticTokens: {
          requests: { full: true },
          formats: ['relative'],
          tokenTypes: ['variable'],
          tokenModifiers: [],
        },
      },
    });
    assert.equal(((await ask<L.Hover>('hover', { position: OUT })).contents as L.MarkupContent).kind, 'plaintext');
    assert.deepEqual(await ask('foldingRange'), [{ startLine: 0, endLine: 1 }]);
    const { data } = await ask<L.SemanticTokens>('semanticTokens/full');
    assert.deepEqual(
      data.filter((_, index) => index % 5 >= 3),
      Array(8).fill(0),
    );
  });

  it('gives a fix as a command to a client that takes no other, while the file is unchanged', async () => {
    const applied: L.ApplyWorkspaceEditParams[] = [];
    await start({ workspace: { applyEdit: true } }, (_, params) => ({
      applied: applied.push(params as L.ApplyWorkspaceEditParams) > 0,
    }));
    const [fix] = await ask<L.Command[]>('codeAction', AT_OUT);
    assert.deepEqual(lsp.capabilities.executeCommandProvider!.commands, [fix!.command]);
    await lsp.connection.sendRequest('workspace/executeCommand', fix);
    assert.match(applied[0]!.edit.changes![uri]![0]!.newText, /parallelism/);
    await lsp.change(uri, { text: `\n${JOB}` });
    await assert.rejects(lsp.connection.sendRequest('workspace/executeCommand', fix), /has changed/);
  });

  it('asks for the settings where a client waits to be asked, and again when they change', async () => {
    const asked: string[] = [];
    let sluice: object = { rules: { [WARNING]: 'error' } };
    const workspace = {
      configuration: true,
      didChangeConfiguration: { dynamicRegistration: true },
      inlayHint: { refreshSupport: true },
    };
    await start(
      { ...MODERN, workspace },
      (method) => (asked.push(method), method.endsWith('configuration') ? [sluice] : null),
    );
    const severityIn = (found: L.Diagnostic[]) => found.find(({ code }) => code === WARNING)?.severity;
    assert.equal(severityIn(await lsp.change(uri, { text: JOB })), 1);
    sluice = { rules: { [WARNING]: 'hint' }, inlayHints: { tasks: false } };
    assert.equal(severityIn(await lsp.notify(uri, 'workspace/didChangeConfiguration', { settings: null })), 4);
    await ask('codeLens');
    assert.deepEqual(asked, [
      'client/registerCapability',
      'workspace/configuration',
      'workspace/configuration',
      'workspace/inlayHint/refresh',
    ]);
  });

  it('edits no file of which it has missed a change', async () => {
    await start(MODERN);
    await lsp.connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version: 2 },
      contentChanges: [{ range: {}, text: 'typed' }],
    });
    assert.ok(await ask('hover', { position: OUT }));
    await assert.rejects(ask('formatting', { options: {} }), /open it again/);
    assert.deepEqual(await ask('codeAction', AT_OUT), []);
    await lsp.change(uri, { text: JOB });
    assert.deepEqual(await ask('formatting', { options: {} }), []);
  });
});

describe('the language server, sent what it should not be', () => {
  /** Sends all of `messages` at once and ends the input. A string is sent as it is. */
  function converse(...messages: unknown[]) {
    const input = messages
      .map((message) => (typeof message === 'string' ? message : JSON.stringify(message)))
      .map((body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    const { stdout, stderr, status } = spawnSync(process.execPath, [CLI, 'lsp'], {
      input: input.join(''),
      encoding: 'utf8',
    });
    const sent = stdout
      .split(/Content-Length: \d+\r\n\r\n/)
      .slice(1)
      .map((body) => JSON.parse(body) as Partial<L.ResponseMessage & L.NotificationMessage>);
    const outcomes = sent.flatMap(({ id, error }) => (id === undefined ? [] : [[id, error?.code ?? 'result']]));
    assert.equal(stderr, '');
    return { status, stdout, sent, outcomes };
  }
  const request = (id: number, method: string, params?: unknown) => ({ jsonrpc: '2.0', id, method, params });
  const notification = (method: string, params?: unknown) => ({ jsonrpc: '2.0', method, params });
  const initialize = (id: number) => request(id, 'initialize', { processId: null, rootUri: null, capabilities: {} });
  const hover = (id: number, position: unknown = OUT) => request(id, 'textDocument/hover', { textDocument, position });
  const open = (changes: object = {}) =>
    notification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'sluice', version: 1, text: JOB, ...changes },
    });

  it('serves only between initialize and shutdown', () => {
    const { status, outcomes, sent } = converse(
      ...[open(), hover(1), request(2, 'initialize', {}), initialize(3), initialize(4)],
      ...[request(5, 'shutdown'), open(), hover(6), request(7, 'shutdown')],
    );
    assert.deepEqual(outcomes, [
      [1, -32002],
      [2, -32602],
      [3, 'result'],
      [4, -32600],
      [5, 'result'],
      [6, -32600],
      [7, -32600],
    ]);
    assert.deepEqual([status, sent.length], [0, 7]);
  });

  it('exits with 1 unless it was shut down', () => {
    assert.equal(converse(initialize(1), notification('exit')).status, 1);
    assert.equal(converse(initialize(1)).status, 1);
    assert.equal(converse(initialize(1), request(2, 'shutdown'), notification('exit')).status, 0);
  });

  it('outlives malformed messages, says what is wrong, and quotes none of them', () => {
    const text = 'config { s3.secret-key: hunter2 }';
    const notifications = ['didOpen', 'didChange', 'didClose', 'didSave'].map((name) => `textDocument/${name}`);
    const { status, outcomes, sent, stdout } = converse(
      initialize(1),
      ...[
        open({ text: undefined }),
        open({ text: 5 }),
        open({ text: null }),
        open({ uri: 5, text }),
        open({ version: 'x', text }),
      ],
      ...[open({ uri: 'file:///a%00b/c.sluice' }), open({ uri: '%' })],
      ...[...notifications, 'workspace/didChangeConfiguration', '$/setTrace', 'initialized'].flatMap((method) =>
        [undefined, null, [], {}, text, { textDocument: null }].map((params) => notification(method, params)),
      ),
      notification('$/cancelRequest'),
      open(),
      notification('textDocument/didChange', { textDocument: { uri, version: 2 }, contentChanges: [{ text: [text] }] }),
      ...[`{"text": ${text}`, 'null', { id: 2, text }],
      ...[
        hover(3, null),
        hover(4, { line: -1, character: text }),
        request(5, 'sluice/setBaseline', { uri, baseline: text }),
      ],
      ...[request(6, 'textDocument/unheardOf', {}), hover(7), request(8, 'shutdown')],
    );
    assert.deepEqual(
      outcomes.filter(([id]) => id !== null),
      [
        [1, 'result'],
        [2, -32600],
        [3, -32602],
        [4, -32602],
        [5, -32602],
        [6, -32601],
        [7, 'result'],
        [8, 'result'],
      ],
    );
    assert.ok(outcomes.some(([id, code]) => id === null && code === -32700));
    assert.match(JSON.stringify(sent.find(({ id }) => id === 7)), /Task 2 of 2/);
    assert.match(stdout, /`textDocument.text` is missing or wrong in textDocument\/didOpen/);
    assert.doesNotMatch(stdout, /hunter2/);
    assert.equal(status, 0);
  });
});
