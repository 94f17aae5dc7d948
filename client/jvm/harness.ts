/** Sluice's own Java programs (in `java/`), compiled once for each Flink release, and how they are spoken to. */
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CORE_LIBRARIES, providedByFlink } from '../../server/export/java/pom.ts';
import type { Release } from '../../server/export/java/releases.ts';
import { stubsClass } from '../../server/export/java/stubsClass.ts';
import { cached } from './cache.ts';
import { digest, withTempFolder, writeFiles } from './folders.ts';
import { JvmError, type JvmHost } from './host.ts';
import { classPathOf, compile, UTF8, type Jdk } from './jdk.ts';
import { resolveClassPath } from './maven.ts';
import { runTool, type Invocation } from './processes.ts';

const MARK = '\u0001sluice ';

/** What Flink's own start scripts open, as far as Kryo and the closure cleaner need it. */
const OPENED =
  'lang net io nio lang.reflect text time util util.concurrent util.concurrent.atomic util.concurrent.locks'
    .split(' ')
    .map((name) => `java.${name}`)
    .concat('sun.nio.ch')
    .map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`);

/** The user's loggers are heard. Flink's are not: what goes wrong there comes back as the job's failure. */
const LOGGING = Object.entries({
  'log.org.apache.flink': 'off',
  'log.org.apache.pekko': 'off',
  'log.org.apache.kafka': 'warn',
  // Flink's connector passes these settings of its own, of which they warn.
  'log.org.apache.kafka.clients.admin.AdminClientConfig': 'error',
  'log.org.apache.kafka.clients.consumer.ConsumerConfig': 'error',
  showThreadName: 'false',
  showShortLogName: 'true',
}).map(([key, value]) => `-Dorg.slf4j.simpleLogger.${key}=${value}`);

export const javaFolderOf = (host: JvmHost) => host.javaFolder ?? join(__dirname, 'java');

/** The class path of Flink, with any more of its `libraries`, and of the programs. */
export async function harnessClassPath(
  jdk: Jdk,
  release: Release,
  host: JvmHost,
  libraries: string[] = [],
): Promise<string[]> {
  const dependencies = [
    ...[...CORE_LIBRARIES, ...libraries].map(providedByFlink),
    { groupId: 'org.slf4j', artifactId: 'slf4j-simple', version: '1.7.36' },
  ];
  const jars = await resolveClassPath(jdk, release.flink, dependencies, `Fetching Flink ${release.flink}`, host);

  const own = join(javaFolderOf(host), 'sluice');
  const sources = new Map([['Stubs.java', stubsClass('sluice', 'Stubs', release)]]);
  for (const name of (await readdir(own)).sort()) sources.set(name, await readFile(join(own, name), 'utf8'));
  const name = `harness-${release.flink}-${digest([...sources.values()].join()).slice(0, 16)}`;
  const classes = await cached(name, async (folder) => {
    host.progress?.(`Preparing Flink ${release.flink}`);
    await writeFiles(folder, sources);
    const [error] = await compile(jdk, folder, [...sources.keys()], jars, host);
    if (error)
      throw new JvmError(
        `Sluice cannot work with Flink ${release.flink}: ${error.file}:${error.line}: ${error.message}`,
      );
    return join(folder, 'classes');
  });
  return [classes, ...jars];
}

export interface Conversation<Answer> extends Omit<Invocation, 'input' | 'env' | 'cwd'> {
  /** Default: a temporary folder. */
  cwd?: string;
  requests: object[];
  jvmFlags?: string[];
  onAnswer: (answer: Answer) => void;
}

/** Runs a program, named by its class or its source file. Gives the exit status. */
export function runProgram<Answer>(
  jdk: Jdk,
  classPath: string[],
  program: string,
  { requests, jvmFlags = [], onAnswer, onLine, ...invocation }: Conversation<Answer>,
): Promise<number | null> {
  const quiet =
    jdk.version >= 24 ? ['--sun-misc-unsafe-memory-access=allow', '--enable-native-access=ALL-UNNAMED'] : [];
  return withTempFolder((temp) =>
    runTool(jdk.java, [...OPENED, ...LOGGING, ...UTF8, ...quiet, `-Djava.io.tmpdir=${temp}`, ...jvmFlags, program], {
      ...invocation,
      cwd: invocation.cwd ?? temp,
      env: classPathOf(classPath),
      input: requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
      onLine(line) {
        const at = line.indexOf(MARK);
        if (at) onLine(at < 0 ? line : line.slice(0, at));
        if (at >= 0) onAnswer(JSON.parse(line.slice(at + MARK.length)) as Answer);
      },
    }),
  );
}
