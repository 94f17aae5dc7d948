/** The benchmark's peer: Flink's own planner, warm. Needs a JDK and Maven. */
import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { harnessClassPath } from '../../client/jvm/harness.ts';
import { findJdk } from '../../client/jvm/jdk.ts';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import { DEFAULT_VERSION } from '../../server/job/versions.ts';
import { releaseOf } from '../../server/flink/releases.ts';
import { replayOf } from '../../server/verify/replay.ts';
import { answersOf } from '../flink/ask.ts';
import { HOST, testProgram } from '../flink/host.ts';

/**
 * For each file, the median milliseconds from API calls already made to regions and shared slots. Each is planned over
 * and over for `seconds` in one JVM, and the first half of the runs is left out as warm-up.
 */
export async function timeFlinkPlanner(
  files: string[],
  seconds = 8,
): Promise<{ flink: string; medianMs: number; runs: number }[]> {
  const release = releaseOf(DEFAULT_VERSION);
  const requests = files.map((file) => ({ ...replayOf(analyzeText(readFileSync(file, 'utf8'))), seconds }));
  // Otherwise the first file is timed while the JVM is still compiling Flink.
  const warmUp = { ...requests[0], seconds: 2 * seconds };
  const classPath = await harnessClassPath(await findJdk(HOST), 'verify', release, HOST);
  const answers = await answersOf(classPath, testProgram('TimePlanner'), {
    requests: [warmUp, ...requests],
    answer: v.array(v.number()),
    jvmFlags: ['-Xss512m'],
  });
  return answers.slice(1).map((runs) => {
    const warm = runs.slice(runs.length >> 1).sort((a, b) => a - b);
    return { flink: release.flink, medianMs: warm[warm.length >> 1]!, runs: runs.length };
  });
}
