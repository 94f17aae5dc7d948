/** Node's own TLS reads no PKCS12 file without a key, as a truststore is, nor one that Java 8 wrote. */
import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import forge from 'node-forge';

export interface Store {
  keys: KeyObject[];
  certificates: X509Certificate[];
}

const { asn1, pkcs12, pki, util } = forge;

const der = (value: forge.asn1.Asn1) => Buffer.from(asn1.toDer(value).getBytes(), 'binary');

function open(bytes: Buffer, password: string): forge.pkcs12.Pkcs12Pfx | undefined {
  const file = asn1.fromDer(bytes.toString('binary'));
  try {
    return pkcs12.pkcs12FromAsn1(file, password);
  } catch (error) {
    if (/MAC could not be verified/.test((error as Error).message)) return undefined;
    if (util.encodeUtf8(password) === password) throw error;
    // The checksum, which has just passed, takes the password as UTF-16. AES takes it as UTF-8, which forge overlooks.
    return pkcs12.pkcs12FromAsn1({ ...file, value: file.value.slice(0, 2) }, util.encodeUtf8(password));
  }
}

/** Unset if the password is wrong. */
export function readPkcs12(bytes: Buffer, password: string): Store | undefined {
  const bags = open(bytes, password)?.safeContents.flatMap(({ safeBags }) => safeBags);
  if (!bags) return undefined;
  const store: Store = { keys: [], certificates: [] };
  // forge decodes what is RSA, and leaves the rest as it found it.
  for (const { type, cert, key, asn1: other } of bags)
    if (type === pki.oids.certBag)
      store.certificates.push(new X509Certificate(der(cert ? pki.certificateToAsn1(cert) : other)));
    else {
      const info = key ? pki.wrapRsaPrivateKey(pki.privateKeyToAsn1(key)) : other;
      store.keys.push(createPrivateKey({ key: der(info), format: 'der', type: 'pkcs8' }));
    }
  return store;
}
