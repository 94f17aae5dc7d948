/** Why a connection failed, in words. */
import type { Need } from './clusterError.ts';
import type { ExchangeError } from './exchange.ts';
import type { Keys } from './keyStores.ts';

type Cause = [why: string, need?: Need];

const CAUSES: [RegExp, ...Cause][] = [
  [/ECONNREFUSED/, 'the connection was refused. Check the port (8081 by default) and that the JobManager runs'],
  [/ENOTFOUND|EAI_AGAIN/, 'its host name is not known'],
  [/EHOSTUNREACH|ENETUNREACH|ETIMEDOUT/, 'there is no route to it, or a firewall drops the connection'],
  [/WRONG_VERSION|PACKET_LENGTH/, 'it does not speak TLS. Try http://'],
  [/PROTOCOL_VERSION|UNSUPPORTED_PROTOCOL/, 'it speaks neither TLS 1.2 nor 1.3. See its `security.ssl.protocol`'],
  [
    /ALTNAME/,
    "its certificate is for another host name. Use that name, or a truststore with the cluster's own certificate",
    { type: 'truststore' },
  ],
  [/^CERT_HAS_EXPIRED/, 'its certificate has expired'],
  [/^CERT_NOT_YET_VALID/, "its certificate is not valid yet. Check this machine's clock"],
  [/^INVALID_PURPOSE/, 'its certificate is not one for a server'],
  [/KEY_TOO_SMALL|MD_TOO_WEAK/, 'a certificate has a key or a signature that is too weak'],
];

const UNTRUSTED = /^(?:UNABLE_TO_|CERT_|INVALID_CA|\w*SELF_SIGNED)/;
const REFUSED_CERTIFICATE = /ALERT_(?:\w*CERTIFICATE|UNKNOWN_CA|ACCESS_DENIED|DECRYPT_ERROR)/;
const BROKEN_OFF = /ECONNRESET|EPIPE|^HPE_/;

/** `doubt` says what was seen, when the server gave no reason. */
function aboutClientCertificate({ identity }: Keys, doubt?: string): Cause {
  const need = { type: 'keystore' } as const;
  const [own] = identity?.chain ?? [];
  if (!own) return [doubt ? `${doubt}. It may ask for a client certificate` : 'it asks for a client certificate', need];
  if (Date.parse(own.validTo) < Date.now()) return [`the client certificate expired on ${own.validTo}`, need];
  const refused = 'refused the client certificate. Its `security.ssl.rest.truststore` must have that, or its issuer';
  return [doubt ? `${doubt}. It may have ${refused}` : `it ${refused}`, need];
}

export function whyUnreachable({ code, message, hasCipher }: ExchangeError, url: URL, keys: Keys): Cause {
  // An error of OpenSSL during a write has the code EPROTO, and its reason in the message alone.
  const reason = code === 'EPROTO' ? message.toUpperCase().replaceAll(' ', '_') : (code ?? '');
  const [, why, need] = CAUSES.find(([pattern]) => pattern.test(reason)) ?? [];
  if (why) return [why, need];
  if (UNTRUSTED.test(reason))
    return [
      keys.trusted
        ? 'neither its certificate nor the issuer of it is in the truststore'
        : 'its certificate is not trusted',
      { type: 'truststore' },
    ];
  if (REFUSED_CERTIFICATE.test(reason)) return aboutClientCertificate(keys);
  // Newer JDKs send the same alert for a missing client certificate as for a lack of common ciphers.
  if (hasCipher && !keys.identity && reason.includes('ALERT_HANDSHAKE_FAILURE')) return aboutClientCertificate(keys);
  if (/ALERT_/.test(reason) || message.includes('before secure TLS connection'))
    return aboutClientCertificate(
      keys,
      'it broke off the TLS handshake, as it does when `security.ssl.algorithms` has no cipher in common with Node',
    );
  if (!BROKEN_OFF.test(reason)) return [message];
  // In TLS 1.3 a server checks the client's certificate after the handshake, and some then just hang up.
  if (keys.identity) return aboutClientCertificate(keys, 'it broke off the connection');
  const hint = url.protocol === 'http:' ? 'It may expect https://, or not be' : 'It may not be';
  return [`it broke off the connection. ${hint} the REST port`];
}
