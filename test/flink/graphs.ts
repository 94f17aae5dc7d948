/** What Flink makes of the jobs in java/Graphs.java. */
import * as v from 'valibot';
import { harnessClassPath } from '../../client/jvm/harness.ts';
import { TABLE_LIBRARIES } from '../../server/flink/libraries.ts';
import { findJdk } from '../../client/jvm/jdk.ts';
import { releaseOf } from '../../server/flink/releases.ts';
import type { FlinkVersion } from '../../server/job/versions.ts';
import { JarGraph } from '../../server/sources/graph/jarReport.ts';
import { answersOf } from './ask.ts';
import { HOST, testProgram } from './host.ts';

const Answer = v.object({ name: v.string(), graph: JarGraph, plan: v.optional(v.looseObject({})) });

/** Not every Maven mirror has the Table API of the 1.20 release that Sluice uses by default. */
const WITH_TABLES: Partial<Record<FlinkVersion, string>> = { '1.20': '1.20.3' };

export async function askForGraphs(version: FlinkVersion) {
  const jdk = await findJdk(HOST);
  const classPath = await harnessClassPath(
    jdk,
    'datastream',
    releaseOf(version, WITH_TABLES[version]),
    HOST,
    TABLE_LIBRARIES,
  );
  return answersOf(classPath, testProgram('Graphs'), { requests: [], answer: Answer, jvmFlags: ['-Xmx1g'] });
}
