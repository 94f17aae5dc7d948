/** Asks Flink's own planner about jobs. Those of one release share a JVM. */
import type { TextAnalysis } from '../../server/sources/sluice/analyzeText.ts';
import { FlinkAnswer } from '../../server/verify/answer.ts';
import { releaseOf, type Release } from '../../server/flink/releases.ts';
import { replayOf } from '../../server/verify/replay.ts';
import { masked, secretsAmong } from '../../server/text/secrets.ts';
import { harnessClassPath } from './harness.ts';
import { JvmError, type JvmHost } from './host.ts';
import { findJdk } from './jdk.ts';
import { runProgram } from './program.ts';

async function askPlanner(release: Release, requests: object[], host: JvmHost): Promise<FlinkAnswer[]> {
  const jdk = await findJdk(host);
  const classPath = await harnessClassPath(jdk, 'verify', release, host);
  const answers: FlinkAnswer[] = [];
  const said: string[] = [];
  const step = `Asking Flink ${release.flink}`;
  host.progress?.(step);
  await runProgram(jdk, classPath, 'sluice.verify.Planner', {
    answer: FlinkAnswer,
    requests,
    // Flink walks a job by recursion.
    jvmFlags: ['-Xss512m'],
    signal: host.signal,
    onLine: (line) => said.push(line),
    onAnswer(answer) {
      answers.push(answer);
      host.progress?.(step, `${answers.length} of ${requests.length}`);
    },
  });
  if (answers.length < requests.length)
    throw new JvmError(`Flink's planner ended without an answer:\n${masked(said.slice(0, 20).join('\n'))}`);
  return answers;
}

/** Each analysis must be replayable. `flink` is a release given outside the files. */
export async function askFlink(
  analyses: TextAnalysis[],
  flink: string | undefined,
  host: JvmHost,
): Promise<{ release: Release; answer: FlinkAnswer }[]> {
  const releases = analyses.map(({ program }) =>
    releaseOf(program.job.version, flink ?? program.header?.options.flink),
  );
  const answers = new Map<string, FlinkAnswer[]>();
  for (const release of releases) {
    if (answers.has(release.flink)) continue;
    const jobs = analyses.filter((_, index) => releases[index]!.flink === release.flink);
    answers.set(release.flink, await askPlanner(release, jobs.map(replayOf), host));
  }
  return releases.map((release, index) => {
    const answer = answers.get(release.flink)!.shift()!;
    if (!('rejected' in answer)) return { release, answer };
    // Flink repeats a value that it cannot read.
    const secrets = secretsAmong(Object.entries(replayOf(analyses[index]!).config));
    return { release, answer: { rejected: masked(answer.rejected, secrets) } };
  });
}
