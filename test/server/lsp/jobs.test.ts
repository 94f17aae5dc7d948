import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { planJob } from '../../../server/flink/plan.ts';
import {
  CANCEL_LOAD,
  CLOSE_JOB,
  EDITED_TEXT,
  JOB_CHANGED,
  JOB_VIEW,
  OPEN_JOB,
  RELOAD_JOB,
  TEXT_EDITED,
  TRUST_GRANTED,
  type JobView,
} from '../../../server/protocol.ts';
import { startLsp, type LspClient } from '../../support/lspClient.ts';
import { eventually, openJob, reasonOf } from '../../support/lspJobs.ts';
import { SECRET, startMockCluster, type MockCluster } from '../../support/mockCluster.ts';
import { readFixture, tempFolder } from '../../support/paths.ts';

const FRAUD = readFixture('plans', 'fraud-detection-2.2', 'rest-plan.json');
const JOINS = readFixture('plans', 'order-joins-2.2', 'rest-plan.json');

const tasksOf = ({ snapshot }: JobView) =>
  planJob(snapshot!.job!)
    .jobGraph.vertices.map(({ id }) => id)
    .sort();
const tasksIn = (plan: string) =>
  (JSON.parse(plan) as { plan: { nodes: { id: string }[] } }).plan.nodes.map(({ id }) => id).sort();

describe("the server's loaded jobs", () => {
  const folder = tempFolder({ 'package.json': '{ "name": "a package" }' });
  const uriOf = (name: string) => pathToFileURL(join(folder, name)).href;
  let lsp: LspClient;
  let cluster: MockCluster;
  before(async () => {
    [lsp, cluster] = await Promise.all([startLsp(), startMockCluster(['order-joins-2.2'])]);
  });
  after(async () => {
    cluster.stop();
    await lsp.stop();
  });

  it('give the job of a plan file, and never call it current once the file has changed', async () => {
    const states: string[] = [];
    const listener = lsp.connection.onNotification(JOB_CHANGED, ({ load }) => void states.push(load.state));
    writeFileSync(join(folder, 'plan.json'), FRAUD);
    const job = await openJob(lsp, { plan: uriOf('plan.json') });
    assert.equal(job.first.state, 'loading');
    const first = await job.until('ready');
    assert.deepEqual(tasksOf(first), tasksIn(FRAUD));
    assert.ok(first.snapshot!.real);

    writeFileSync(join(folder, 'plan.json'), JOINS);
    const changed = await job.view();
    assert.deepEqual([changed.load.state, tasksOf(changed)], ['stale', tasksIn(FRAUD)]);
    assert.deepEqual(tasksOf(await job.until('ready')), tasksIn(JOINS));

    // Without a request, which would make the server look.
    rmSync(join(folder, 'plan.json'));
    await eventually(
      async () => states,
      (seen) => seen.includes('failed'),
    );
    assert.equal(reasonOf(await job.view()), 'There is no file plan.json.');
    listener.dispose();
  });

  it('say why a file gives no job', async () => {
    const failureOf = async (plan: string) => (await openJob(lsp, { plan })).until('failed');
    const refused = await failureOf(uriOf('package.json'));
    assert.equal(refused.snapshot, undefined);
    assert.match(reasonOf(refused), /plan/);
    assert.match(reasonOf(await failureOf(uriOf('.'))), /is not a file/);
    assert.match(reasonOf(await failureOf('memory:/plan.json')), /plan.json is not a file on this machine/);
    await assert.rejects(
      lsp.connection.sendRequest(OPEN_JOB, { job: { cluster: cluster.url, jobId: '../x' } }),
      /`job/,
    );
  });

  it('are kept until each opening has been closed', async () => {
    const [{ key }] = await Promise.all([openJob(lsp, { plan: uriOf('a') }), openJob(lsp, { plan: uriOf('a') })]);
    const close = async () => {
      await lsp.connection.sendNotification(CLOSE_JOB, { key });
      return lsp.connection.sendRequest(JOB_VIEW, { key });
    };
    assert.notEqual(await close(), null);
    assert.equal(await close(), null);
  });

  it("say when a cluster's job was read, and answer while a load hangs, which can be cancelled", async () => {
    const jobId = cluster.jobIds[0]!;
    const started = Date.now();
    const job = await openJob(lsp, { cluster: `${cluster.url}?t=${SECRET}`, jobId });
    const read = await job.until('ready');
    assert.ok(read.load.state === 'ready' && read.load.readAt! >= started);
    assert.equal(read.snapshot!.job!.taskManagers, 3);
    assert.ok(!JSON.stringify([read, job.key]).includes(SECRET));

    const answer = cluster.answers[`/jobs/${jobId}`];
    cluster.answers[`/jobs/${jobId}`] = null;
    cluster.requests.length = 0;
    await lsp.connection.sendNotification(RELOAD_JOB, { key: job.key });
    const [hanging] = await eventually(
      async () => cluster.requests,
      ({ length }) => length > 0,
    );
    assert.deepEqual(await job.view(), { load: { state: 'loading' }, snapshot: read.snapshot });
    await lsp.connection.sendNotification(CANCEL_LOAD, { key: job.key });
    assert.deepEqual((await job.view()).load, { state: 'stale', reason: 'Loading was cancelled.' });
    await eventually(async () => hanging!.socket.destroyed, Boolean);

    cluster.answers[`/jobs/${jobId}`] = answer;
    await lsp.connection.sendNotification(RELOAD_JOB, { key: job.key });
    await job.until('ready');
  });

  it("take the extension's unsaved text, and run no jar before it has given its trust", async () => {
    let edited = FRAUD;
    const answer = (method: string) => (method === EDITED_TEXT.method ? edited : null);
    const own = await startLsp({ initializationOptions: { commands: true } }, answer);
    try {
      const plan = await openJob(own, { plan: 'untitled:Untitled-1' });
      assert.deepEqual(tasksOf(await plan.until('ready')), tasksIn(FRAUD));
      edited = JOINS;
      await own.connection.sendNotification(TEXT_EDITED, { uri: 'untitled:Untitled-1' });
      assert.deepEqual(tasksOf(await plan.until('ready')), tasksIn(JOINS));

      const jar = await openJob(own, { jar: uriOf('gone.jar') });
      assert.match(reasonOf(await jar.until('failed')), /needs a trusted folder/);
      await own.connection.sendNotification(TRUST_GRANTED);
      assert.equal(reasonOf(await jar.until('failed')), 'There is no file gone.jar.');
    } finally {
      await own.stop();
    }
  });
});
