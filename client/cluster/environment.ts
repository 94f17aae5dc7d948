/** How the command line gets into a cluster: by variables, which unlike arguments stay out of the process list. */
import type { Credentials } from './address.ts';
import type { ClusterError, Need } from './clusterError.ts';
import { RestClient, type Access } from './restClient.ts';

function credentialsIn({ SLUICE_TOKEN, SLUICE_USER, SLUICE_PASSWORD }: NodeJS.ProcessEnv): Credentials | undefined {
  if (SLUICE_TOKEN) return { type: 'bearer', token: SLUICE_TOKEN };
  return SLUICE_USER ? { type: 'basic', user: SLUICE_USER, password: SLUICE_PASSWORD ?? '' } : undefined;
}

/** People also write a host with its port, or as the whole address. */
function hostsIn(list = ''): string[] {
  const urls = list.split(/[\s,]+/).map((host) => (host.includes('://') ? host : `http://${host}`));
  return urls.filter((url) => URL.canParse(url)).map((url) => new URL(url).hostname);
}

function accessIn(env: NodeJS.ProcessEnv): Access {
  return {
    credentials: credentialsIn(env),
    plainHosts: hostsIn(env.SLUICE_ALLOW_HTTP),
    keystore: env.SLUICE_KEYSTORE || undefined,
    keystorePassword: env.SLUICE_KEYSTORE_PASSWORD,
    key: env.SLUICE_KEY || undefined,
    truststore: env.SLUICE_TRUSTSTORE || undefined,
    truststorePassword: env.SLUICE_TRUSTSTORE_PASSWORD,
  };
}

export function clientFor(url: string, timeoutSeconds?: number): RestClient {
  return new RestClient(url, { ...accessIn(process.env), timeoutSeconds });
}

const HINTS: Record<Exclude<Need['type'], 'agreement'>, string> = {
  credentials: 'Set SLUICE_USER and SLUICE_PASSWORD, or SLUICE_TOKEN.',
  keystore: "SLUICE_KEYSTORE names the file with the client's certificate and key.",
  keystorePassword: 'Set SLUICE_KEYSTORE_PASSWORD.',
  key: "SLUICE_KEY names the file with the client's key.",
  truststore: "SLUICE_TRUSTSTORE names the file with the cluster's certificate, or its issuer's.",
  truststorePassword: 'Set SLUICE_TRUSTSTORE_PASSWORD.',
};

/** The message, with the variable that would help. */
export function withHint({ message, need }: ClusterError): string {
  if (!need) return message;
  const hint = need.type === 'agreement' ? `To agree to that, set SLUICE_ALLOW_HTTP=${need.host}` : HINTS[need.type];
  return `${message}\n${hint}`;
}
