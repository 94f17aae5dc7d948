import assert from 'node:assert/strict';
import { CodeLensRequest } from 'vscode-languageserver';
import { ANALYZED, type AnalyzedParams } from '../../../server/protocol.ts';
import { startLsp, type LspClient } from '../../support/lspClient.ts';

const jobWith = (options: string) =>
  `job "j" (${options})\nconfig { parallelism.default: 2, taskmanager.numberOfTaskSlots: 1 }\nsource a (kafka) |> sink b (print)`;

describe('the CodeLens and the status bar', () => {
  let lsp: LspClient;
  let analyzed: AnalyzedParams;
  let files = 0;
  before(async () => {
    lsp = await startLsp({ initializationOptions: { commands: true } });
    lsp.connection.onNotification(ANALYZED, (params) => void (analyzed = params));
  });
  after(() => lsp.stop());

  async function shownFor(text: string) {
    const uri = `untitled:${++files}`;
    await lsp.open(uri, text);
    const lenses = await lsp.connection.sendRequest(CodeLensRequest.type, { textDocument: { uri } });
    const [title, ...others] = lenses!.map(({ command }) => command!.title);
    assert.equal(analyzed.headline!.title, title);
    return [title!.replace('1 task · 2 subtasks · 2 slots · 2 regions', ''), analyzed.headline!.answer.tone, ...others];
  }

  it('say whether the job will run, even where its finding is silenced', async () => {
    assert.deepEqual(await shownFor(jobWith('taskManagers: 2')), [' · Runs', 'pass', '$(play) Run']);
    const silenced = `// sluice-ignore-file not-enough-slots\n${jobWith('taskManagers: 1')}`;
    assert.deepEqual(await shownFor(silenced), [' · Will not run', 'error', '$(play) Run']);
  });

  it('give only the totals where no cluster is stated, and offer Run only where the code is known', async () => {
    assert.deepEqual(await shownFor(jobWith('imported: jar')), ['', 'info']);
  });
});
