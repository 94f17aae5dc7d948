import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setTimeout as delay } from 'node:timers/promises';
import { BASELINE_STATUS, SET_BASELINE, type Baseline } from '../../../server/protocol.ts';
import { commitAll, hasGit } from '../../support/git.ts';
import { startLsp, type LspClient } from '../../support/lspClient.ts';
import { readFixture, tempFolder } from '../../support/paths.ts';

const OLD = 'source a (kafka, uid: "a") |> keyBy |> reduce total (uid: "total")\n';
const NEW = OLD.replace('"total"', '"sum"');

describe("the server's baselines", () => {
  let lsp: LspClient;
  beforeEach(async () => (lsp = await startLsp()));
  afterEach(() => lsp.stop());

  const set = (uri: string, baseline?: Baseline) => lsp.connection.sendRequest(SET_BASELINE, { uri, baseline });
  const codesFor = async (uri: string, text: string) => (await lsp.change(uri, { text })).map(({ code }) => code);

  async function until(uri: string, restore: string): Promise<void> {
    for (let tries = 0; tries < 200; tries++, await delay(50))
      if ((await lsp.connection.sendRequest(BASELINE_STATUS, { uri })).restore === restore) return;
    assert.fail(`it never became ${restore}`);
  }

  it('are the last commit, and follow a new one', async function () {
    if (!hasGit) this.skip();
    const folder = tempFolder({ 'my jobs/订单.sluice': OLD });
    const path = join(folder, 'my jobs', '订单.sluice');
    const uri = pathToFileURL(path).href;
    commitAll(folder);
    await lsp.open(uri, NEW);
    await until(uri, 'fails');
    assert.deepEqual(await codesFor(uri, NEW), ['restore-fails']);

    writeFileSync(path, NEW);
    commitAll(folder);
    await until(uri, 'ok');
    assert.deepEqual(await codesFor(uri, NEW), []);
    assert.equal((await set(uri, { revision: 'HEAD~1' })).restore, 'fails');
    assert.match((await set(uri, { revision: 'v9' })).problem!, /does not have this file at `v9`/);
  });

  it('are read from a commit in UTF-16, and dropped when the settings say so', async function () {
    if (!hasGit) this.skip();
    const folder = tempFolder({ 'job.sluice': Buffer.from(`\uFEFF${OLD}`, 'utf16le') });
    const uri = pathToFileURL(join(folder, 'job.sluice')).href;
    commitAll(folder);
    await lsp.open(uri, NEW);
    await until(uri, 'fails');
    const settings = { sluice: { restoreCheck: { baseline: 'none' } } };
    await lsp.notify(uri, 'workspace/didChangeConfiguration', { settings });
    assert.deepEqual(await codesFor(uri, NEW), []);
  });

  it('can be any text or plan, or none', async () => {
    const uri = 'untitled:job';
    await lsp.open(uri, NEW);
    assert.equal((await set(uri, { label: 'old', text: OLD })).restore, 'fails');
    assert.equal(
      (await set(uri, { label: 'plan', text: readFixture('plans', 'order-joins-2.2/rest-job.json') })).label,
      'plan',
    );
    assert.match((await set(uri, { label: 'broken', text: 'source |> |>' })).problem!, /has errors/);
    assert.deepEqual(await set(uri), {});
    assert.deepEqual(await codesFor(uri, NEW), []);
  });
});
