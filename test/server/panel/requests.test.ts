import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import type { RequestParam, RequestType } from 'vscode-languageserver';
import { planJob } from '../../../server/flink/plan.ts';
import { SNAPSHOT, WRITE_WHAT_IF, type PanelFinding } from '../../../server/protocol.ts';
import { startLsp, type LspClient } from '../../support/lspClient.ts';
import { openJob } from '../../support/lspJobs.ts';
import { fixture } from '../../support/paths.ts';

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

  const whatIf = [{ type: 'operator', call: 'b', set: { parallelism: 3 } } as const];

  it('give the edits for a what-if, but only for the version that it was made for', async () => {
    const key = 'file:///apply.sluice';
    const [text, version] = ['source a (kafka)\r\n  |> sink b (print)', 1];
    await lsp.notify(key, 'textDocument/didOpen', { textDocument: { uri: key, languageId: 'sluice', version, text } });
    const at = { line: 1, character: 18 };
    assert.deepEqual(await ask(WRITE_WHAT_IF, { key, version, whatIf }), {
      type: 'edits',
      edits: [{ range: { start: at, end: at }, newText: ', parallelism: 3' }],
    });
    await lsp.change(key, { text: 'source a (kafka) |> map b' });
    assert.equal((await ask(WRITE_WHAT_IF, { key, version, whatIf })).type, 'refusal');
  });

  it('give the findings of a what-if beside those of the job', async () => {
    await lsp.change(uri, { text: 'source a (kafka) |> forward |> sink b (print)' });
    const { findings, trial } = (await ask(SNAPSHOT, { uri, whatIf }))!;
    const errorsIn = (all: PanelFinding[]) => all.filter(({ severity }) => severity === 'error').length;
    assert.deepEqual([errorsIn(findings), errorsIn(trial!.findings), trial!.whatIf], [0, 1, whatIf]);
  });

  it('give advice for a job without text', async () => {
    const job = await openJob(lsp, {
      plan: pathToFileURL(fixture('plans', 'fraud-detection-2.2', 'rest-plan.json')).href,
    });
    const { snapshot } = await job.until('ready');
    const { call } = snapshot!.job!.transformations[0]!;
    const written = await ask(WRITE_WHAT_IF, { key: job.key, whatIf: [{ ...whatIf[0]!, call }] });
    assert.equal(written.type, 'advice');
    assert.match(written.advice, /setParallelism\(3\)/);
  });

  it('refuse a what-if that is not one', () =>
    assert.rejects(ask(SNAPSHOT, { uri, whatIf: [{ type: 'taskManagers', count: -1 }] }), /whatIf/));
});
