import assert from 'node:assert/strict';
import type { RequestParam, RequestType } from 'vscode-languageserver';
import { planJob } from '../../../server/flink/plan.ts';
import { SNAPSHOT, WHAT_IF_EDITS } from '../../../server/protocol.ts';
import { startLsp, type LspClient } from '../../support/lspClient.ts';

describe("the panel's requests", () => {
  const uri = 'file:///job.sluice';
  let lsp: LspClient;
  before(async () => (lsp = await startLsp()));
  after(() => lsp.stop());
  const ask = <Params, Answer>(type: RequestType<Params, Answer, void>, params: RequestParam<Params>) =>
    lsp.connection.sendRequest(type, params);

  it('give nothing for a file that is not open', async () => {
    assert.equal(await ask(SNAPSHOT, { uri: 'file:///other.sluice' }), null);
  });

  it('give the job, also while a line is half typed', async () => {
    await lsp.open(uri, 'source a (kafka) |> keyBy(k) |> sink b (print)\nsource c |> ');
    const { job, complete, findings } = (await ask(SNAPSHOT, { uri }))!;
    assert.deepEqual([planJob(job!).summary.tasks, complete, findings[0]!.severity], [2, false, 'error']);
  });

  it('give the edits for a what-if', async () => {
    await lsp.change(uri, { text: 'source a (kafka)\r\n  |> sink b (print)' });
    const edits = await ask(WHAT_IF_EDITS, { uri, whatIf: { config: {}, parallelism: { b: 3 } } });
    const at = { line: 1, character: 18 };
    assert.deepEqual(edits, [{ range: { start: at, end: at }, newText: ', parallelism: 3' }]);
  });
});
