/** What Flink makes of the jobs in java/Graphs.java. */
import assert from 'node:assert/strict';
import * as v from 'valibot';
import { harnessClassPath, runProgram } from '../../client/jvm/harness.ts';
import { TABLE_LIBRARIES } from '../../client/jvm/importJar.ts';
import { findJdk } from '../../client/jvm/jdk.ts';
import { releaseOf } from '../../server/export/java/releases.ts';
import type { FlinkVersion } from '../../server/job/versions.ts';
import { JarGraph } from '../../server/sources/graph/jarReport.ts';
import { HOST, testProgram } from './host.ts';

const Answer = v.object({ name: v.string(), graph: JarGraph, plan: v.optional(v.looseObject({})) });

/** Not every Maven mirror has the Table API of the 1.20 release that Sluice uses by default. */
const WITH_TABLES: Partial<Record<FlinkVersion, string>> = { '1.20': '1.20.3' };

export async function askForGraphs(version: FlinkVersion) {
  const jdk = await findJdk(HOST);
  const classPath = await harnessClassPath(jdk, releaseOf(version, WITH_TABLES[version]), HOST, TABLE_LIBRARIES);
  const answers: v.InferOutput<typeof Answer>[] = [];
  const said: string[] = [];
  const status = await runProgram(jdk, classPath, testProgram('Graphs'), {
    requests: [],
    jvmFlags: ['-Xmx1g'],
    onLine: (line) => said.push(line),
    onAnswer: (answer) => answers.push(v.parse(Answer, answer)),
  });
  assert.equal(status, 0, said.join('\n'));
  return answers;
}
