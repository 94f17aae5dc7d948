import assert from 'node:assert/strict';
import type { RequestListener } from 'node:http';
import { SECRET, startMockCluster, status, type MockCluster } from '../../support/mockCluster.ts';
import { refused, sluice } from './cli.ts';

describe('sluice import URL', () => {
  let cluster: MockCluster;
  afterEach(() => cluster.stop());

  it("takes the only job, with the cluster's size, version and settings but no secret", async () => {
    cluster = await startMockCluster(['fraud-detection-2.2']);
    const { stdout } = await sluice(['import', cluster.url]);
    assert.match(stdout, /flink: "2.2",\s+taskManagers: 3,\s+imported: restJob/);
    assert.match(
      stdout,
      /parallelism.default: 3\n {2}taskmanager.load-balance.mode: SLOTS\n {2}taskmanager.numberOfTaskSlots: 4\n}/,
    );
    assert.ok(!stdout.includes(SECRET));
  });

  it('lists several jobs, and takes one by name, by id or by its page in the web UI', async () => {
    cluster = await startMockCluster(['fraud-detection-2.2', 'order-joins-2.2']);
    const { url, jobIds } = cluster;
    await refused([url], /Choose one with --job:\n\w{32} +RUNNING/);
    await refused([url, '--job', 'nope'], /has no job nope/);
    assert.equal((await sluice(['import', url, '--list'])).stdout.trim().split('\n').length, 2);
    for (const args of [
      [url, '--job', 'order-joins'],
      [url, '--job', jobIds[1]!.slice(0, 8)],
      [`${url}/#/job/running/${jobIds[1]}/overview`],
    ])
      assert.match((await sluice(['import', ...args])).stdout, /^job "order-joins"/m);
  });

  it('sends a password or a token, and never prints one', async () => {
    cluster = await startMockCluster(['order-joins-2.2'], `Basic ${btoa('me:p@ss')}`);
    await refused([cluster.url], /asks for credentials.*\n.*SLUICE_TOKEN/);
    assert.ok(
      !(await refused([cluster.url.replace('//', `//me:${SECRET}@`)], /refused the credentials/)).includes(SECRET),
    );
    assert.equal((await sluice(['import', cluster.url], { SLUICE_USER: 'me', SLUICE_PASSWORD: 'p@ss' })).status, 0);
    cluster.stop();
    cluster = await startMockCluster(['order-joins-2.2'], 'Bearer abc');
    assert.equal((await sluice(['import', cluster.url], { SLUICE_TOKEN: 'abc' })).status, 0);
  });

  for (const [path, what, absent] of [
    ['/taskmanagers', 'The number of TaskManagers', /taskManagers:|listed no/],
    ['/jobmanager/config', "The cluster's configuration", /load-balance/],
    ['/config', "The job's Flink version", /flink: "/],
  ] as const)
    it(`says that ${what.toLowerCase()} is unknown when ${path} is refused, hangs or breaks`, async () => {
      cluster = await startMockCluster(['order-joins-2.2']);
      const breakOff: RequestListener = ({ socket }) => void socket.destroy();
      for (const [answer, why] of [
        [status(403), 'HTTP 403'],
        [null, 'did not answer /\\S+ within 1 s'],
        [breakOff, 'broke off'],
        [{}, "not Flink's"],
      ] as const) {
        cluster.answers[path] = answer;
        const result = await sluice(['import', cluster.url, ...(answer ? [] : ['--timeout', '1'])]);
        assert.equal(result.status, 0, result.stderr);
        assert.match(result.stderr, new RegExp(`^${what} is unknown: .*${why}.*\n$`));
        assert.ok(result.stdout.includes(`// ${what} is unknown`));
        assert.doesNotMatch(result.stdout, absent);
        assert.doesNotMatch(result.stdout, /127\.0\.0\.1/);
      }
    });

  it("does not take a history server's version for the job's", async () => {
    cluster = await startMockCluster(['order-joins-2.2']);
    const { answers, url, jobIds } = cluster;
    delete answers['/taskmanagers'];
    delete answers['/jobmanager/config'];
    for (const features of [undefined, { 'web-history': true }]) {
      answers['/config'] = { 'flink-version': '2.2.0', features };
      const { stdout } = await sluice(['import', url]);
      assert.match(stdout, /Flink version is unknown: this (may be a )?history server/);
      assert.doesNotMatch(stdout, /flink: "/);
    }
    const classpath = ['/opt/flink/lib/flink-cep-2.0.0.jar', '/opt/flink/lib/flink-dist-1.20.1.jar'];
    answers[`/jobs/${jobIds[0]}/jobmanager/environment`] = { jvm: { version: '' }, classpath };
    assert.match((await sluice(['import', url])).stdout, /flink: "1.20"/);
  });

  it("keeps a proxy's prefix that ends in /jobs, and still takes Flink's own /jobs", async () => {
    cluster = await startMockCluster(['order-joins-2.2']);
    const { answers, url, jobIds } = cluster;
    const imported = (await sluice(['import', `${url}/jobs`])).stdout;
    assert.match(imported, /^job "order-joins"/m);
    for (const [path, answer] of Object.entries(answers)) {
      answers[`/team/jobs${path}`] = answer;
      delete answers[path];
    }
    for (const end of ['', '/', '/#/overview', '/jobs', `/jobs/${jobIds[0]}/plan`])
      assert.equal((await sluice(['import', `${url}/team/jobs${end}`])).stdout, imported, end);
  });

  it('sends the query string with every request', async () => {
    cluster = await startMockCluster(['order-joins-2.2']);
    assert.equal((await sluice(['import', `${cluster.url}/?cluster=a%20b&x#/overview`])).status, 0);
    assert.deepEqual(
      cluster.requests.map(({ url }) => url!.split('?')[1]),
      Array(5).fill('cluster=a%20b&x'),
    );
  });

  it('names the cause of a failure', async () => {
    cluster = await startMockCluster([]);
    const { url, answers } = cluster;
    await refused([url], /has no jobs/);
    await refused([`${url}/jobs/${'a'.repeat(32)}`], /HTTP 404. Not found/);
    await refused([url.replace('http', 'https')], /does not speak TLS/);
    answers['/jobs/overview'] = '<html>Sign in</html>';
    await refused([url], /login page/);
    answers['/jobs/overview'] = null;
    await refused([url, '--timeout', '0.2'], /did not answer \/jobs\/overview within 0.2 s/);
    cluster.stop();
    await refused([url], /connection was refused/);
  });
});
