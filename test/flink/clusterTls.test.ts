import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { RestClient, type Access } from '../../client/cluster/restClient.ts';
import { sluice } from '../support/cli.ts';
import { eventually, startCluster, type Cluster } from './cluster.ts';
import { makeKeys, STORE_PASSWORD, type TestKeys } from './keys.ts';

const JOB = `job "Secured"
source numbers (sequence, from: 1, to: 1_000_000, uid: "numbers")
  |> map slow \`n -> { Thread.sleep(100); return n; }\`
  |> sink out (discard)`;

describe('a Flink cluster with mutual TLS', () => {
  let keys: TestKeys;
  let cluster: Cluster;
  before(async () => {
    keys = await makeKeys();
    cluster = await startCluster({ version: '2.2', config: keys.config, access: keys.access });
  });
  after(() => cluster.stop());

  const environment = () => ({
    SLUICE_KEYSTORE: keys.access.keystore,
    SLUICE_KEYSTORE_PASSWORD: STORE_PASSWORD,
    SLUICE_TRUSTSTORE: keys.access.truststore,
    SLUICE_TRUSTSTORE_PASSWORD: STORE_PASSWORD,
  });

  it('takes a job, and gives it for import and diff', async () => {
    const [file, env] = [keys.path('job.sluice'), environment()];
    writeFileSync(file, JOB);
    const submitted = sluice(['run', file, '--on', cluster.url], { env });
    assert.equal(submitted.status, 0, submitted.stderr);
    await eventually('the job', async () => {
      const { state } = (await cluster.rest.get(`/jobs/${submitted.stdout.trim()}`)) as { state: string };
      return state === 'RUNNING';
    });
    assert.match(sluice(['import', cluster.url], { env }).stdout, /^job "Secured"/m);
    assert.match(
      sluice(['diff', cluster.url, file], { env }).stdout,
      /^operators 3 · tasks 1 .*`numbers` gets the old state/s,
    );
  });

  it("lets in what keytool and OpenSSL make of the client's keystore", async () => {
    const { path, openssl, keytool } = keys;
    const from = `pkcs12 -in client.keystore -passin pass:${STORE_PASSWORD}`;
    openssl(`${from} -nodes -out both.pem`);
    openssl(`${from} -nokeys -out client.crt`);
    openssl(`${from} -nocerts -passout pass:other -out client.key`);
    openssl('pkcs12 -export -in both.pem -passout pass: -out open.p12');
    openssl('pkcs12 -export -in both.pem -passout pass:größe -out umlaut.p12');
    openssl('x509 -inform der -in cluster.cer -out cluster.crt');
    const copy = `-importkeystore -srckeystore client.keystore -srcstorepass ${STORE_PASSWORD}`;
    keytool(`-J-Dkeystore.pkcs12.legacy ${copy} -destkeystore java8.p12`);
    const forms: Access[] = [
      { keystore: path('both.pem'), truststore: path('cluster.crt') },
      { keystore: path('client.crt'), key: path('client.key'), keystorePassword: 'other' },
      { keystore: path('open.p12'), keystorePassword: undefined, truststore: path('cluster.cer') },
      { keystore: path('umlaut.p12'), keystorePassword: 'größe' },
      { keystore: path('java8.p12'), truststore: path('cluster.keystore') },
    ];
    for (const form of forms)
      assert.ok(await new RestClient(cluster.url, { ...keys.access, ...form }).get('/overview'), form.keystore);
  });

  it('names what is missing or wrong, and the variable for it', () => {
    keys.keytool('-importcert -alias cluster -keystore old.jks -storetype JKS -file cluster.cer');
    const cases: [NodeJS.ProcessEnv, RegExp, string?][] = [
      [{ SLUICE_KEYSTORE: '' }, /it asks for a client certificate\.\nSLUICE_KEYSTORE /],
      [{ SLUICE_KEYSTORE: keys.path('cluster.keystore') }, /it refused the client certificate/],
      [{ SLUICE_KEYSTORE_PASSWORD: `${STORE_PASSWORD}!` }, /has another password\.\nSet SLUICE_KEYSTORE_PASSWORD/],
      [{ SLUICE_TRUSTSTORE_PASSWORD: '' }, /needs its password\.\nSet SLUICE_TRUSTSTORE_PASSWORD/],
      [{ SLUICE_TRUSTSTORE: '' }, /its certificate is not trusted\.\nSLUICE_TRUSTSTORE /],
      [{ SLUICE_TRUSTSTORE: keys.path('old.jks') }, /JKS.*keytool -importkeystore/],
      [{}, /redirects to https:\S+ Use that address/, cluster.url.replace('https', 'http')],
    ];
    for (const [changed, message, url = cluster.url] of cases) {
      const { status, stderr } = sluice(['import', url], { env: { ...environment(), ...changed } });
      assert.match(stderr, message);
      assert.ok(status === 2 && !stderr.includes(STORE_PASSWORD), stderr);
    }
  });
});
