/** Reads the files of mutual TLS, in the forms that Flink's own setup leaves: PKCS12, PEM and a DER certificate. */
import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { systemReason } from '../systemErrors.ts';
import { ClusterError } from './clusterError.ts';
import type { Store } from './pkcs12.ts';

const MOST_BYTES = 10_000_000;

/** Paths, and the passwords of those files. */
export interface KeyFiles {
  /** The client's certificate and key, as `security.ssl.rest.keystore`. */
  keystore?: string;
  keystorePassword?: string;
  /** The key, where it is not in the keystore. */
  key?: string;
  /** The cluster's certificate or its issuer's, as `security.ssl.rest.truststore`. */
  truststore?: string;
  truststorePassword?: string;
}

export interface Keys {
  /** The chain starts with the key's own certificate. */
  identity?: { key: KeyObject; chain: X509Certificate[] };
  /** Unset: the usual authorities. */
  trusted?: X509Certificate[];
}

type Role = 'keystore' | 'key' | 'truststore';

const unfit = (role: Role, path: string, why: string) =>
  new ClusterError(`The ${role} ${path} ${why}`, { need: { type: role } });

async function bytesOf(role: Role, path: string): Promise<Buffer> {
  // A variable is easily given a file's content in place of its path, and then must not be repeated.
  if (/-----BEGIN|\n|^.{1000}/.test(path))
    throw new ClusterError(`The ${role} is given as the path of a file, not as its content.`, { need: { type: role } });
  try {
    if ((await stat(path)).size <= MOST_BYTES) return await readFile(path);
  } catch (error) {
    throw unfit(role, path, `cannot be read: ${systemReason(error) ?? 'that is no path'}.`);
  }
  throw unfit(role, path, 'is too large to be one.');
}

/** Unset if the password does not open a key. */
function readPem(text: string, passphrase: string, wantsKeys: boolean): Store | undefined {
  // A block that was copied out of YAML is indented.
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const blocks = lines.join('\n').match(/-----BEGIN ([A-Z ]+)-----[^]*?-----END \1-----/g) ?? [];
  const certificates = blocks.filter((pem) => pem.endsWith('CERTIFICATE-----')).map((pem) => new X509Certificate(pem));
  const keys: KeyObject[] = [];
  for (const key of blocks.filter((pem) => wantsKeys && pem.endsWith('PRIVATE KEY-----')))
    try {
      keys.push(createPrivateKey({ key, passphrase }));
    } catch (error) {
      if (key.includes('ENCRYPTED')) return undefined;
      throw error;
    }
  return { keys, certificates };
}

/** Unset if the password is wrong. */
async function open(bytes: Buffer, password: string, wantsKeys: boolean): Promise<Store | undefined> {
  // PKCS12 is a sequence that starts with its version, 3. A certificate starts with another sequence.
  if (/^30(?:80|81..|82....|83......)020103/.test(bytes.toString('hex', 0, 8)))
    return (await import('./pkcs12.ts')).readPkcs12(bytes, password);
  if (bytes.toString('hex', 0, 2) === '3082') return { keys: [], certificates: [new X509Certificate(bytes)] };
  return readPem(legacyHookDecode(bytes, 'utf-8'), password, wantsKeys);
}

async function readStore(role: Role, path: string, password = ''): Promise<Store> {
  const bytes = await bytesOf(role, path);
  if (/^(?:feedfeed|cececece)/.test(bytes.toString('hex', 0, 4)))
    throw unfit(
      role,
      path,
      "is in Java's older format, JKS or JCEKS. Make a PKCS12 copy: keytool -importkeystore -srckeystore FILE -destkeystore copy.p12 -deststoretype PKCS12",
    );
  const store = await open(bytes, password, role !== 'truststore').catch(() => {
    throw unfit(role, path, 'is not PKCS12 or PEM, or is damaged.');
  });
  if (store) return store;
  throw new ClusterError(`The ${role} ${path} ${password ? 'has another password' : 'needs its password'}.`, {
    need: { type: role === 'truststore' ? 'truststorePassword' : 'keystorePassword' },
  });
}

async function readIdentity(path: string, { key: keyPath, keystorePassword }: KeyFiles): Promise<Keys['identity']> {
  const store = await readStore('keystore', path, keystorePassword);
  const { certificates } = store;
  if (!certificates.length) throw unfit('keystore', path, 'holds no certificate.');
  const [key, ...others] = (keyPath ? await readStore('key', keyPath, keystorePassword) : store).keys;
  if (!key) throw new ClusterError(`${keyPath ?? path} holds no private key.`, { need: { type: 'key' } });
  if (others.length)
    throw unfit(
      keyPath ? 'key' : 'keystore',
      keyPath ?? path,
      'holds several keys. Copy the one for this cluster to a file of its own, as with keytool -importkeystore -srcalias.',
    );
  const own = certificates.find((certificate) => certificate.checkPrivateKey(key));
  if (!own) throw unfit('keystore', path, `holds no certificate for ${keyPath ? `the key ${keyPath}` : 'its key'}.`);
  const chain = new Set([own]);
  for (const link of chain) for (const issuer of certificates) if (link.checkIssued(issuer)) chain.add(issuer);
  return { key, chain: [...chain] };
}

/** Throws `ClusterError`. */
export async function readKeys(files: KeyFiles): Promise<Keys> {
  const { keystore, key, truststore, truststorePassword } = files;
  if (key && !keystore) throw new ClusterError('A key needs its certificate.', { need: { type: 'keystore' } });
  const trusted = truststore ? (await readStore('truststore', truststore, truststorePassword)).certificates : undefined;
  if (truststore && !trusted?.length) throw unfit('truststore', truststore, 'holds no certificate.');
  return { trusted, identity: keystore ? await readIdentity(keystore, files) : undefined };
}
