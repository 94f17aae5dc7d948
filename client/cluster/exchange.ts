/** One HTTP request and its answer. `fetch` would not do: it takes no client certificate. */
import { request as plainRequest, type IncomingMessage } from 'node:http';
import { request as secureRequest, type RequestOptions } from 'node:https';
import { checkServerIdentity } from 'node:tls';
import { grouped } from '../../server/service.ts';
import type { Keys } from './keyStores.ts';

const MAX_RESPONSE_BYTES = 50_000_000;

export interface Outgoing {
  method: string;
  headers: Record<string, string>;
  body?: Buffer;
  keys: Keys;
  signal: AbortSignal;
}

export interface Incoming {
  status: number;
  location?: string;
  text: string;
}

function tlsOptions({ identity, trusted }: Keys): RequestOptions {
  return {
    ...(identity && { cert: identity.chain.join(''), key: identity.key.export({ format: 'pem', type: 'pkcs8' }) }),
    ...(trusted && {
      ca: trusted.map(String),
      // As in Java, any certificate of a truststore is trusted, and not only a root.
      allowPartialTrustChain: true,
      // The very certificate that the user trusts proves more than a name, which a forwarded port changes.
      checkServerIdentity: (host, certificate) =>
        trusted.some(({ raw }) => raw.equals(certificate.raw)) ? undefined : checkServerIdentity(host, certificate),
    }),
  };
}

export interface ExchangeError extends NodeJS.ErrnoException {
  /** The TLS handshake got past the choice of a cipher. */
  hasCipher?: boolean;
}

/** Follows no redirect. Throws what Node throws, as an `ExchangeError`. */
export async function exchange(url: URL, { body, keys, ...options }: Outgoing): Promise<Incoming> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    // Without an agent no connection is kept, so none is found closed when it is used again.
    const request =
      url.protocol === 'https:'
        ? secureRequest(url, { ...options, ...tlsOptions(keys), agent: false })
        : plainRequest(url, { ...options, agent: false });
    // TLS derives its keys, and so emits `keylog`, only once both sides have agreed on a cipher.
    let hasCipher = false;
    request.on('socket', (socket) => socket.once('keylog', () => (hasCipher = true)));
    request.on('error', (error) => reject(Object.assign(error, { hasCipher })));
    request.on('response', resolve).end(body);
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_RESPONSE_BYTES)
      throw new Error(`its answer is above ${grouped(MAX_RESPONSE_BYTES)} bytes, Sluice's limit`);
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  // Node's type is also that of a request, which has no status.
  if (response.statusCode === undefined) throw new Error('its answer has no status');
  return { status: response.statusCode, location: response.headers.location, text };
}
