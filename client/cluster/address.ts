/** A cluster's address as people type it or copy it from a browser. */
import { unescape } from 'node:querystring';
import { HIDDEN } from '../../server/service.ts';
import { ClusterError } from './clusterError.ts';

export type Credentials = { type: 'basic'; user: string; password: string } | { type: 'bearer'; token: string };

export interface ClusterAddress {
  /** Without credentials, query or final slash, so it is safe to show. */
  base: string;
  /** A final `/jobs` is a proxy's prefix or Flink's list of jobs. This is the base in the second case. */
  shorterBase?: string;
  /** Without its `?`. It goes with every request, and is kept secret, since it may hold a token. */
  query: string;
  /** The job that the address points at, as a link copied from the web UI does. */
  jobId?: string;
  credentials?: Credentials;
}

export const isUrl = (text: string) => /^\s*https?:\/\//i.test(text);

/** With any scheme, a port, a query string or a user before its host. */
export const looksLikeAddress = (text: string) =>
  /^\W*(?:\w{2,}:[/\\]|https?\W*\/\/|[\w.-]+:\d{2,5}(?:[/?#]|$))|^(?![a-z]:[/\\]).*:.*@|\?.*=/is.test(text);

/** Well-formed or not, without whatever may be its user, password or query string. */
export function shownAddress(text: string): string {
  const [, scheme = '', rest = ''] = /^\s*(\w+:?\/+(?<=[:/]\/))?(.*)$/s.exec(text) ?? [];
  // With a `?` before the last `@`, either side may be the secret.
  return scheme + (/\?.*@/s.test(rest) ? HIDDEN : rest.replace(/^.*@/s, '').replace(/[?#].*/s, ''));
}

/** Told from the name alone, so that nothing is looked up or sent before the user has agreed. */
export const isThisMachine = ({ hostname }: URL) => /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);

/** No message repeats the text, which may hold a password. */
function toUrl(text: string): URL {
  const withScheme = /^[a-z]+:[/\\]/i.test(text) ? text : `http://${text}`;
  // A URL's parser would take the start of such a password for the host and port, and the rest for the path.
  if (isUrl(withScheme) && /[/\\?#].*@/s.test(withScheme.replace('//', '')))
    throw new ClusterError(
      'The address has an @ after a /, ? or #, so its host is not clear. In a password, write those as %2F, %3F and %23. After the host, write @ as %40.',
    );
  if (!isUrl(withScheme) || !URL.canParse(withScheme))
    throw new ClusterError("That is not a cluster's address. One looks like http://localhost:8081.");
  return new URL(withScheme);
}

export function parseAddress(typed: string): ClusterAddress {
  const { origin, pathname, search, hash, username, password } = toUrl(typed.trim());
  // The web UI keeps its own place after `#/`, so all that stands before is the cluster's address.
  const isWebUi = hash.startsWith('#/') || pathname.endsWith('/index.html');
  const [, prefix, restJobId] =
    (!isWebUi && /^(.*)\/jobs\/(?:overview\/?|([\da-f]{32})(?:\/.*)?)$/i.exec(pathname)) || [];
  const base = origin + (prefix ?? pathname.replace(/\/+(?:index\.html)?$/, ''));
  return {
    base,
    shorterBase: !isWebUi && /\/jobs\/*$/.test(pathname) ? base.slice(0, -'/jobs'.length) : undefined,
    query: search.slice(1),
    jobId: (restJobId ?? /\/jobs?\/(?:\w+\/)?([\da-f]{32})\b/i.exec(hash)?.[1])?.toLowerCase(),
    credentials:
      username || password ? { type: 'basic', user: unescape(username), password: unescape(password) } : undefined,
  };
}
