import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { isThisMachine, parseAddress } from '../../../client/cluster/address.ts';
import { RestClient } from '../../../client/cluster/restClient.ts';
import { asOtherHost, SECRET, startMockCluster, status, type MockCluster } from '../../support/mockCluster.ts';
import { CLI, tempFolder } from '../../support/paths.ts';
import { refused, sluice } from './cli.ts';

const ID = 'ab'.repeat(16);

describe("a cluster's address", () => {
  it("keeps a proxy's prefix, and finds the job", () => {
    const read = (path: string) => {
      const { base, jobId } = parseAddress(`https://flink.example${path}`);
      return [base.replace('https://flink.example', ''), jobId];
    };
    assert.deepEqual(read('/proxy/application_1/#/overview'), ['/proxy/application_1', undefined]);
    assert.deepEqual(read('/index.html'), ['', undefined]);
    assert.deepEqual(read(`/api/v1/jobs/${ID}/plan`), ['/api/v1', ID]);
    assert.deepEqual(read(`/jobs/${'0'.repeat(32)}/#/job/running/${ID}/overview`), [`/jobs/${'0'.repeat(32)}`, ID]);
  });

  it('takes a password with @ or a bare % as it is', () =>
    assert.deepEqual(parseAddress('http://me:100%@x%2F@localhost:8081').credentials, {
      type: 'basic',
      user: 'me',
      password: '100%@x/',
    }));

  it('is this machine only by a name that needs no look-up', () => {
    const isHere = (host: string) => isThisMachine(new URL(`http://${host}`));
    for (const host of ['LOCALHOST:1', '127.0.0.1', '127.1', '[0:0:0:0:0:0:0:1]']) assert.ok(isHere(host), host);
    for (const host of ['localhost.example', '127.0.0.1.example', 'localhost@a.example'])
      assert.ok(!isHere(host), host);
  });
});

describe("a cluster's credentials", () => {
  let cluster: MockCluster;
  let other: MockCluster;
  beforeEach(async () => {
    cluster = await startMockCluster(['order-joins-2.2']);
    other = await startMockCluster(['order-joins-2.2']);
  });
  afterEach(() => [cluster, other].forEach((each) => each.stop()));

  const job = () =>
    join(tempFolder({ 'job.sluice': 'source (sequence, from: 1, to: 2) |> sink (print)' }), 'job.sluice');
  const redirectTo =
    (target: string): RequestListener =>
    (request, response) =>
      void response.writeHead(307, { location: target + request.url! }).end();

  it('are in no message about a malformed address', async () => {
    const host = new URL(cluster.url).host;
    const addresses = [
      `htp://me:${SECRET}@${host}`,
      `http:/me:${SECRET}@${host}`,
      `http//me:${SECRET}@${host}`,
      `me:${SECRET}@${host}`,
      `${host}/?t=${SECRET}`,
      `${host}?${SECRET}`,
      `http://me:${SECRET}@${host}:99999`,
      `http://localhost:${new URL(cluster.url).port}/${SECRET}@${host}`,
      `http://me:${SECRET}#a@${host}`,
      `http://me:a?${SECRET}@${host}`,
      `htps://${host}/?t=a@${SECRET}`,
      `ftp://me:${SECRET}@${host}/app.jar`,
    ];
    for (const address of addresses) assert.ok(!(await refused([address], /address/)).includes(SECRET), address);
    for (const args of [
      ['run', job(), '--on', addresses[0]!],
      ['diff', job(), addresses[3]!],
      ['import', cluster.url, addresses[8]!],
    ]) {
      const { status, stdout, stderr } = await sluice(args);
      assert.equal(status, 2);
      assert.ok(!(stdout + stderr).includes(SECRET), stderr);
    }
    assert.deepEqual(cluster.requests, []);
  });

  it('are in no import, comparison or error that the server words', async () => {
    const url = `${cluster.url.replace('//', `//me:${SECRET}1@`)}/?t=${SECRET}2`;
    delete cluster.answers['/taskmanagers'];
    const echo: RequestListener = ({ headers }, response) =>
      void response.writeHead(500).end(JSON.stringify({ errors: [atob(headers.authorization!.slice(6))] }));
    cluster.answers['/jobmanager/config'] = echo;
    for (const args of [
      ['import', url],
      ['diff', url, job(), '--format', 'json'],
    ]) {
      const { stdout, stderr } = await sluice(args);
      assert.match(stderr, /HTTP 500\. me:\*{6}\n.*Not found: \/taskmanagers\?t=\*{6}/);
      assert.ok(stdout && !(stdout + stderr).includes(SECRET), stdout + stderr);
    }
    cluster.answers[`/jobs/${cluster.jobIds[0]}`] = { plan: 1 };
    assert.ok(!(await refused([url], /cannot import http:/)).includes(SECRET));
  });

  it('leave the list of processes', async function () {
    if (process.platform !== 'linux') this.skip();
    const asked = new Promise((resolve) => (cluster.answers['/jobs/overview'] = resolve));
    const child = spawn(process.execPath, [CLI, 'import', `${cluster.url}?t=${SECRET}`]);
    await asked;
    const args = readFileSync(`/proc/${child.pid}/cmdline`, 'utf8');
    child.kill();
    await once(child, 'close');
    assert.match(args, /^sluice\0*$/);
  });

  it('go over http:// to another host only once the user has agreed', async function () {
    if (process.platform === 'win32') this.skip();
    const url = asOtherHost(cluster.url);
    const refusal = /would travel unencrypted to 0\.0\.0\.0.*\n.*SLUICE_ALLOW_HTTP=0\.0\.0\.0\n$/;
    await refused([url], refusal, { SLUICE_TOKEN: SECRET });
    await refused([url], refusal, { SLUICE_USER: 'me', SLUICE_ALLOW_HTTP: 'localhost' });
    await refused([url.replace('//', `//me:${SECRET}@`)], refusal);
    await refused([`${url}/jobs?t=${SECRET}`], refusal);
    assert.match((await sluice(['run', job(), '--on', url], { SLUICE_TOKEN: SECRET })).stderr, refusal);
    assert.equal(cluster.requests.length, 0);

    assert.equal((await sluice(['import', url])).status, 0);
    assert.equal(
      (await sluice(['import', url], { SLUICE_TOKEN: SECRET, SLUICE_ALLOW_HTTP: `localhost, ${url}` })).status,
      0,
    );
    assert.equal(cluster.requests.at(-1)!.headers.authorization, `Bearer ${SECRET}`);
  });

  it('follow a redirect within the origin', async () => {
    cluster.answers['/old/config'] = status(302, { location: '/config' });
    const client = new RestClient(`${cluster.url}/old?t=1`, { credentials: { type: 'bearer', token: 'abc' } });
    assert.deepEqual(await client.get('/config'), cluster.answers['/config']);
    const { url, headers } = cluster.requests.at(-1)!;
    assert.deepEqual([url, headers.authorization], ['/config?t=1', 'Bearer abc']);
  });

  it('follow no redirect to another port, which is named without its own secrets', async () => {
    cluster.answers['/jobs/overview'] = redirectTo(other.url.replace('//', `//me:${SECRET}@`));
    const refusal = new RegExp(`redirects to ${other.url}\\. Credentials follow no redirect.*use its address\\.\\n$`);
    await refused([cluster.url], refusal, { SLUICE_TOKEN: 'abc' });
    await refused([`${cluster.url}?t=${SECRET}`], refusal);
    await assert.rejects(new RestClient(cluster.url).request('POST', '/jobs/overview', {}), /redirects to/);
    assert.equal(other.requests.length, 0);

    assert.match((await sluice(['import', cluster.url, '--list'])).stdout, /order-joins/);
    assert.equal(other.requests[0]!.headers.authorization, undefined);
    other.answers['/jobs/overview'] = status(401);
    await refused([cluster.url], /redirects to \S+, which asks for credentials.*use that address\.\n$/);
  });

  it('are not taken from the address of a login page, or of a loop', async () => {
    other.answers['*'] = '<html>Sign in</html>';
    cluster.answers['/jobs/overview'] = status(302, { location: `${other.url}/login;s=${SECRET}?state=${SECRET}` });
    assert.ok(!(await refused([cluster.url], /redirects to .*login page/)).includes(SECRET));
    cluster.answers['/jobs/overview'] = status(302, { location: `http://me:${SECRET}@[` });
    assert.ok(!(await refused([cluster.url], /not a cluster's address/)).includes(SECRET));
    cluster.answers['/jobs/overview'] = redirectTo('');
    await refused([cluster.url], /more than 10 times/);
  });
});
