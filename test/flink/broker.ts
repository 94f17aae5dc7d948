/** A real Kafka broker on loopback. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { classPathOf, findJdk } from '../../client/jvm/jdk.ts';
import { resolveClassPath } from '../../client/jvm/maven.ts';
import { tempFolder } from '../support/paths.ts';
import { HOST, testProgram } from './host.ts';

const KAFKA = { groupId: 'org.apache.kafka', artifactId: 'kafka_2.13', version: '4.1.0' };

export async function startBroker() {
  const jdk = await findJdk(HOST);
  const classPath = await resolveClassPath(jdk, '', [KAFKA], 'Fetching Kafka', HOST);
  const folder = tempFolder();
  const flags = ['-Xmx384m', '-XX:TieredStopAtLevel=1', `-Djava.io.tmpdir=${folder}`];
  const child = spawn(jdk.java.command, [...flags, testProgram('Broker'), folder], {
    env: { ...process.env, ...classPathOf(classPath) },
  });
  const closed = once(child, 'close');
  let said = '';
  child.stderr.on('data', (data: Buffer) => (said += data.toString()));
  child.stdin.on('error', () => {});
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function answer<Answer>(): Promise<Answer> {
    const line = await lines.next();
    if (line.done) throw new Error(`The broker ended:\n${said}`);
    return JSON.parse(line.value) as Answer;
  }
  function ask<Answer>(request: object): Promise<Answer> {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return answer();
  }
  return {
    servers: await answer<string>(),
    /** `topics` has their numbers of partitions. Each partition gets a record for each timestamp: the topic's name. */
    create: (topics: Record<string, number>, timestamps: number[] = []) => ask({ do: 'create', topics, timestamps }),
    /** Of a topic with one partition. */
    read: (topic: string, isolation: 'read_committed' | 'read_uncommitted' = 'read_committed') =>
      ask<string[]>({ do: 'read', topic, isolation }),
    /** How many records the group has committed as read. */
    offsets: (group: string) => ask<number>({ do: 'offsets', group }),
    async stop(): Promise<void> {
      child.stdin.end();
      await closed;
    },
  };
}

export type Broker = Awaited<ReturnType<typeof startBroker>>;
