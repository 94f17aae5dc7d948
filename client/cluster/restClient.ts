/** Flink's REST API, with a time limit on every request and errors that name the cause. */
import { unescape } from 'node:querystring';
import * as v from 'valibot';
import { masked } from '../../server/service.ts';
import { whatIsMalformed } from '../malformed.ts';
import { isThisMachine, parseAddress, type ClusterAddress, type Credentials } from './address.ts';
import { ClusterError } from './clusterError.ts';
import { exchange, type Incoming, type Outgoing } from './exchange.ts';
import { readKeys, type KeyFiles, type Keys } from './keyStores.ts';
import { whyUnreachable } from './unreachable.ts';

export { isUrl } from './address.ts';
export { ClusterError };

const DEFAULT_TIMEOUT_SECONDS = 15;
const MOST_REDIRECTS = 10;
/** A shorter secret would be found in any text, and hiding it there would give it away. */
const SHORTEST_HIDDEN = 4;

/** What lets Sluice in. */
export interface Access extends KeyFiles {
  /** The user and password in the URL come first. */
  credentials?: Credentials;
  /** The hosts to which the user has agreed to send credentials unencrypted. */
  plainHosts?: string[];
}

export interface RestOptions extends Access {
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

function authorization(credentials: Credentials): string {
  if (credentials.type === 'basic')
    return `Basic ${Buffer.from(`${credentials.user}:${credentials.password}`).toString('base64')}`;
  const token = credentials.token.trim().replace(/^Bearer\s+/i, '');
  if (/^[\x21-\x7e]+$/.test(token)) return `Bearer ${token}`;
  throw new ClusterError('The token has characters that no token can have.', { need: { type: 'credentials' } });
}

const Errors = v.object({ errors: v.array(v.string()) });

/** Flink sends a stack trace, whose last cause says the most. */
function flinkError(body: unknown): string | undefined {
  if (!v.is(Errors, body)) return undefined;
  const [first = '', ...rest] = body.errors.join('\n').split('\n');
  const line = rest.findLast((candidate) => candidate.startsWith('Caused by: ')) ?? first;
  return line.replace(/^(?:Caused by: )?(?:[\w.$]+(?:Exception|Error): )*/, '');
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function encode(body: object | undefined): Promise<{ body?: Buffer; type?: string | null }> {
  if (!body) return {};
  const encoded = body instanceof FormData ? new Response(body) : Response.json(body);
  return { body: Buffer.from(await encoded.arrayBuffer()), type: encoded.headers.get('content-type') };
}

export class RestClient {
  readonly address: ClusterAddress;
  private readonly credentials: Credentials | undefined;
  private readonly secrets: string[] = [];
  private ready: Promise<Keys> | undefined;

  constructor(
    url: string | ClusterAddress,
    private readonly options: RestOptions = {},
  ) {
    this.address = typeof url === 'string' ? parseAddress(url) : url;
    this.credentials = this.address.credentials ?? options.credentials;
  }

  /** A client of the same cluster, which this signal stops instead. */
  until(signal: AbortSignal | undefined): RestClient {
    const client = new RestClient(this.address, { ...this.options, signal });
    client.secrets.push(...this.secrets);
    return client;
  }

  /** Announces secrets that a request's body will hold. Throws unless they may travel to this cluster. */
  entrust(secrets: string[], what: string): void {
    this.checkEncrypted(what);
    this.secrets.push(...secrets);
  }

  get(path: string): Promise<unknown> {
    return this.request('GET', path);
  }

  async read<Schema extends v.GenericSchema>(path: string, schema: Schema): Promise<v.InferOutput<Schema>> {
    return this.expect(path, schema, await this.get(path));
  }

  /** For what Sluice can do without: gives the failure rather than throwing it, unless the user has cancelled. */
  async tryRead<Schema extends v.GenericSchema>(path: string, schema: Schema) {
    try {
      return { answer: await this.read(path, schema) };
    } catch (error) {
      if (!(error instanceof ClusterError) || this.options.signal?.aborted) throw error;
      return { failure: error };
    }
  }

  expect<Schema extends v.GenericSchema>(path: string, schema: Schema, answer: unknown): v.InferOutput<Schema> {
    const result = v.safeParse(schema, answer);
    if (result.success) return result.output;
    throw new ClusterError(
      `${this.address.base} answered ${path} with JSON that is not Flink's: ${this.withoutSecrets(whatIsMalformed(result.issues))}.`,
      { status: 200 },
    );
  }

  /** Sends `FormData` as multipart and anything else as JSON. Gives the parsed answer, or throws `ClusterError`. */
  async request(method: string, path: string, body?: object, timeoutSeconds?: number): Promise<unknown> {
    return this.ask(await (this.ready ??= this.prepare()), method, path, body, timeoutSeconds);
  }

  private checkEncrypted(what: string): void {
    const url = new URL(this.address.base);
    if (url.protocol === 'https:' || isThisMachine(url) || this.options.plainHosts?.includes(url.hostname)) return;
    throw new ClusterError(`${what} would travel unencrypted to ${url.hostname}, since the address is not https://.`, {
      need: { type: 'agreement', host: url.hostname },
    });
  }

  private async prepare(): Promise<Keys> {
    const { address } = this;
    if (this.credentials) this.checkEncrypted('The credentials');
    if (address.query) this.checkEncrypted("The address's query string, which may hold a token,");
    const keys = address.base.startsWith('https:') ? await readKeys(this.options) : {};
    const { shorterBase } = address;
    if (shorterBase)
      await this.ask(keys, 'GET', '/jobs/overview').catch((error: ClusterError) => {
        if (error.status !== 400 && error.status !== 404) throw error;
        address.base = shorterBase;
      });
    address.shorterBase = undefined;
    return keys;
  }

  /** What a server says may repeat what it was sent. */
  private withoutSecrets(text: string): string {
    const { credentials } = this;
    const sent = [
      ...this.address.query.split('&').map((pair) => pair.slice(pair.indexOf('=') + 1)),
      ...(credentials ? [authorization(credentials).replace(/^\w+ /, '')] : []),
      ...(credentials?.type === 'basic' ? [credentials.password || credentials.user] : []),
    ].flatMap((secret) => [secret, unescape(secret), encodeURIComponent(secret)]);
    const known = [...sent, ...this.secrets].filter(({ length }) => length >= SHORTEST_HIDDEN);
    return masked(text.slice(0, 20_000), known).slice(0, 500);
  }

  /** The cluster's address there, if the redirect keeps Flink's path. Its query and user may be secret. */
  private shownTarget({ origin, pathname }: URL, path: string): string {
    return origin + (pathname.endsWith(path) ? this.withoutSecrets(pathname.slice(0, -path.length)) : '');
  }

  private async ask(keys: Keys, method: string, target: string, content?: object, timeoutSeconds?: number) {
    const { credentials } = this;
    const { body, type } = await encode(content);
    const headers = {
      accept: 'application/json',
      ...(type && { 'content-type': type }),
      ...(credentials && { authorization: authorization(credentials) }),
    };
    const seconds = timeoutSeconds ?? this.options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    const { status, text, elsewhere } = await this.follow(target, { method, headers, body, keys }, seconds);
    const answer = parseJson(text);
    if (status < 300 && answer !== undefined) return answer;

    const { base, query } = this.address;
    const who = elsewhere ? `${base} redirects to ${elsewhere}, which` : base;
    const failure = (what: string) => new ClusterError(`${who} ${what}`.trim(), { status });
    if (status === 401 || status === 403) {
      if (elsewhere) throw failure(`asks for credentials (HTTP ${status}). They follow no redirect: use that address.`);
      const what = credentials || query ? 'refused the credentials' : 'asks for credentials';
      throw new ClusterError(`${base} ${what} for ${target} (HTTP ${status}).`, {
        status,
        need: { type: 'credentials' },
      });
    }
    if (status < 300)
      throw failure(
        `answered ${target} with something other than JSON. It may be a login page, or not Flink's REST address.`,
      );
    // A proxy such as nginx finishes the handshake, and then refuses with a page.
    if (status === 400 && /SSL certificate/i.test(text))
      throw new ClusterError(`${who} ${keys.identity ? 'refused the' : 'asks for a'} client certificate (HTTP 400).`, {
        need: { type: 'keystore' },
      });
    const reason = flinkError(answer) ?? (status === 404 ? "Is this Flink's REST address?" : '');
    throw failure(`answered ${target} with HTTP ${status}. ${this.withoutSecrets(reason)}`);
  }

  /** Only a `GET` that carries nothing secret follows a redirect to another origin, and never out of TLS. */
  private async follow(target: string, request: Omit<Outgoing, 'signal'>, seconds: number) {
    const { base, query } = this.address;
    const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
    const signal = AbortSignal.any([timeout, this.options.signal ?? timeout]);
    let url = new URL(base + target);
    const { origin } = url;
    const isSecret = Boolean(this.credentials || query || request.keys.identity);
    for (let redirects = 0; ; redirects++) {
      if (query && !url.search.includes(query)) url.search += (url.search && '&') + query;
      const elsewhere = url.origin === origin ? undefined : this.shownTarget(url, target);
      const answer: Incoming = await exchange(url, { ...request, signal }).catch((error: Error) => {
        const who = elsewhere ? `${elsewhere}, to which ${base} redirects` : base;
        if (this.options.signal?.aborted) throw new ClusterError('Cancelled.');
        if (timeout.aborted)
          throw new ClusterError(`${who}${elsewhere ? ',' : ''} did not answer ${target} within ${seconds} s.`);
        const [why, need] = whyUnreachable(error, url, request.keys);
        if (elsewhere && need) throw new ClusterError(`${base} redirects to ${elsewhere}. Use that address.`);
        throw new ClusterError(`Cannot read from ${who}: ${why}.`, { need });
      });
      const { status, location } = answer;
      if (!location || ![301, 302, 303, 307, 308].includes(status)) return { ...answer, elsewhere };

      const refuse = (what: string) => new ClusterError(`${base} redirects ${what}`, { status });
      const next = URL.canParse(location, url.href) ? new URL(location, url) : undefined;
      // With such an `@`, what passes for the host may be the start of a password.
      if (!next || !/^https?:$/.test(next.protocol) || /\/\/[^/?#]*(?:[?#].*|\/[^?]*)@/.test(location))
        throw refuse(`${target} to something that is not a cluster's address.`);
      if (redirects === MOST_REDIRECTS) throw refuse(`${target} more than ${MOST_REDIRECTS} times.`);
      const leavesTls = url.protocol === 'https:' && next.protocol === 'http:';
      if (next.origin !== url.origin && (isSecret || leavesTls || request.method !== 'GET')) {
        const rule = isSecret ? 'Credentials follow no redirect to another scheme, host or port. ' : '';
        throw refuse(`to ${this.shownTarget(next, target)}. ${rule}If that is the cluster, use its address.`);
      }
      if (status === 303 && request.method !== 'GET') throw refuse(`${target} to a page. It may be a login page.`);
      url = Object.assign(next, { username: '', password: '' });
    }
  }
}
