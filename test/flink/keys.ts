/** Keys for a secured cluster, made with the tools that Flink's users make theirs with. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { findJdk } from '../../client/jvm/jdk.ts';
import { tempFolder } from '../support/paths.ts';
import { HOST } from './host.ts';

export const STORE_PASSWORD = 'store-do-not-print';

/** The cluster and its client each have a self-signed certificate, which the other's truststore holds. */
export async function makeKeys() {
  const cwd = tempFolder();
  const { home } = await findJdk(HOST);
  const keytoolPath = home ? join(home, 'bin', 'keytool') : 'keytool';
  const run = (tool: string, line: string) => void execFileSync(tool, line.split(' '), { cwd, stdio: 'pipe' });
  const keytool = (line: string) =>
    run(keytoolPath, `-J-XX:TieredStopAtLevel=1 -noprompt -storepass ${STORE_PASSWORD} ${line}`);
  for (const [name, algorithm] of Object.entries({ cluster: 'RSA', client: 'EC' })) {
    keytool(`-genkeypair -alias ${name} -keystore ${name}.keystore -dname CN=${name}.example -keyalg ${algorithm}`);
    keytool(`-exportcert -alias ${name} -keystore ${name}.keystore -file ${name}.cer`);
    keytool(`-importcert -alias ${name} -keystore ${name}.truststore -file ${name}.cer`);
  }
  const path = (name: string) => join(cwd, name);
  return {
    path,
    keytool,
    openssl: (line: string) => run('openssl', line),
    config: {
      'security.ssl.rest.enabled': 'true',
      'security.ssl.rest.authentication-enabled': 'true',
      'security.ssl.rest.keystore': path('cluster.keystore'),
      'security.ssl.rest.keystore-password': STORE_PASSWORD,
      'security.ssl.rest.key-password': STORE_PASSWORD,
      'security.ssl.rest.truststore': path('client.truststore'),
      'security.ssl.rest.truststore-password': STORE_PASSWORD,
    },
    access: {
      keystore: path('client.keystore'),
      keystorePassword: STORE_PASSWORD,
      truststore: path('cluster.truststore'),
      truststorePassword: STORE_PASSWORD,
    },
  };
}

export type TestKeys = Awaited<ReturnType<typeof makeKeys>>;
