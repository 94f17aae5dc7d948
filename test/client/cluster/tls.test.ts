import assert from 'node:assert/strict';
import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import forge from 'node-forge';
import type { ClusterError } from '../../../client/cluster/clusterError.ts';
import { readKeys, type KeyFiles } from '../../../client/cluster/keyStores.ts';
import { RestClient } from '../../../client/cluster/restClient.ts';
import { SECRET } from '../../support/mockCluster.ts';
import { tempFolder } from '../../support/paths.ts';

const { pki } = forge;
const DAY = 86_400_000;

interface Issued {
  name: string;
  key: string;
  cert: string;
}

/** Valid for ten days from `days` ahead. Without an issuer it signs itself, and is an authority. */
function issue(name: string, issuer?: Issued, { ip = '127.0.0.1', days = -1 } = {}): Issued {
  const pair = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = pair.privateKey.export({ type: 'pkcs8', format: 'pem' }) as string;
  const cert = pki.createCertificate();
  cert.publicKey = pki.publicKeyFromPem(pair.publicKey.export({ type: 'spki', format: 'pem' }) as string);
  cert.serialNumber = '01';
  cert.validity.notBefore = new Date(Date.now() + days * DAY);
  cert.validity.notAfter = new Date(Date.now() + (days + 10) * DAY);
  cert.setSubject([{ name: 'commonName', value: name }]);
  cert.setIssuer([{ name: 'commonName', value: issuer?.name ?? name }]);
  cert.setExtensions([
    { name: 'basicConstraints', cA: !issuer || name === 'intermediate' },
    { name: 'subjectAltName', altNames: [{ type: 7, ip }] },
  ]);
  cert.sign(pki.privateKeyFromPem(issuer?.key ?? key), forge.md.sha256.create());
  return { name, key, cert: pki.certificateToPem(cert) };
}

const file = (content: string | Uint8Array) => join(tempFolder({ 'a file': content }), 'a file');

/** The message and the need of the failure, or `ok`. */
const outcomeOf = (work: Promise<unknown>) =>
  work.then(
    () => 'ok',
    ({ message, need }: ClusterError) => `${message} [${need?.type ?? ''}]`,
  );

async function ask(options: ServerOptions, files: KeyFiles): Promise<string> {
  const server = createServer(options, (_, response) => response.end('{}'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = new RestClient(`https://127.0.0.1:${(server.address() as AddressInfo).port}`, files);
  return outcomeOf(client.get('/overview')).finally(() => server.close());
}

describe('TLS', () => {
  let authority: Issued;
  let cluster: Issued;
  let client: Issued;
  let truststore: string;
  before(() => {
    authority = issue('authority');
    [cluster, client] = [issue('cluster', authority), issue('client', authority)];
    truststore = file(authority.cert);
  });

  it("names what is wrong with the cluster's certificate", async () => {
    assert.equal(await ask(cluster, { truststore }), 'ok');
    assert.match(await ask(cluster, {}), /its certificate is not trusted\. \[truststore\]/);
    assert.match(await ask(cluster, { truststore: file(client.cert) }), /is in the truststore\. \[truststore\]/);
    assert.match(await ask(issue('old', authority, { days: -20 }), { truststore }), /its certificate has expired/);
    assert.match(await ask(issue('early', authority, { days: 2 }), { truststore }), /not valid yet/);
  });

  it("checks the host's name, unless the truststore has the very certificate", async () => {
    const moved = issue('moved', authority, { ip: '127.0.0.9' });
    assert.match(await ask(moved, { truststore }), /for another host name/);
    assert.equal(await ask(moved, { truststore: file(moved.cert) }), 'ok');
  });

  it('names a protocol or a cipher that is not shared', async () => {
    const old = { ...cluster, minVersion: 'TLSv1', maxVersion: 'TLSv1.1' } as const;
    assert.match(await ask(old, { truststore }), /neither TLS 1\.2 nor 1\.3/);
    const odd = { ...cluster, maxVersion: 'TLSv1.2', ciphers: 'ECDHE-ECDSA-AES128-GCM-SHA256' } as const;
    assert.match(await ask(odd, { truststore }), /security\.ssl\.algorithms/);
  });

  it('presents a chain in any order, and says when its certificate is missing or has expired', async () => {
    const mutual = { ...cluster, ca: authority.cert, requestCert: true };
    const intermediate = issue('intermediate', authority);
    const { key, cert } = issue('leaf', intermediate);
    assert.equal(await ask(mutual, { truststore, keystore: file(intermediate.cert + key + cert) }), 'ok');
    assert.match(await ask(mutual, { truststore }), /asks for a client certificate\. \[keystore\]/);
    const old = issue('old', authority, { days: -20 });
    assert.match(
      await ask(mutual, { truststore, keystore: file(old.key + old.cert) }),
      /client certificate expired on/,
    );
    const stranger = issue('stranger');
    const keystore = file(stranger.key + stranger.cert);
    assert.match(await ask(mutual, { truststore, keystore }), /refused the client certificate.*\[keystore\]/);
  });

  it('reads PEM as people save it', async () => {
    const text = `Bag Attributes\n  friendlyName: Größe\n${client.key}\n${client.cert}`.replace(/\r?\n/g, '\r\n');
    for (const content of [
      text,
      text.replaceAll('\n', '  '),
      `\uFEFF${text}`,
      Buffer.from(`\uFEFF${text}`, 'utf16le'),
      Buffer.from(text, 'latin1'),
    ])
      assert.equal((await readKeys({ keystore: file(content) })).identity?.chain[0]?.subject, 'CN=client');
  });

  it('names what is wrong with a file, and repeats no secret', async () => {
    const locked = createPrivateKey(client.key).export({
      type: 'pkcs8',
      format: 'pem',
      cipher: 'aes-128-cbc',
      passphrase: SECRET,
    });
    const separate = { keystore: file(client.cert), key: file(locked) };
    const cases: [KeyFiles, RegExp][] = [
      [{ ...separate, keystorePassword: SECRET }, /^ok$/],
      [separate, /The key .* needs its password\. \[keystorePassword\]/],
      [{ ...separate, keystorePassword: `${SECRET}!` }, /has another password\. \[keystorePassword\]/],
      [{ keystore: separate.keystore }, /holds no private key\. \[key\]/],
      [{ key: separate.key }, /needs its certificate\. \[keystore\]/],
      [{ keystore: file(client.cert + cluster.key) }, /holds no certificate for its key/],
      [{ keystore: file(client.cert + client.key + cluster.key) }, /several keys/],
      [{ keystore: client.key }, /^The keystore is given as the path of a file, not as its content\. \[keystore\]$/],
      [{ truststore: file('') }, /holds no certificate/],
      [{ truststore: file(authority.cert.replace(/\n.{20}/, '\n')) }, /is damaged/],
      [{ truststore: file(Buffer.from('3082ffff02010330', 'hex')) }, /is damaged/],
      [{ truststore: file(Buffer.from('feedfeed00000002', 'hex')) }, /JKS.*keytool -importkeystore/],
      [{ truststore: join(tempFolder(), 'none') }, /cannot be read: no such file/],
    ];
    for (const [files, expected] of cases) {
      const outcome = await outcomeOf(readKeys(files));
      assert.match(outcome, expected);
      assert.ok(!outcome.includes(SECRET));
    }
  });
});
