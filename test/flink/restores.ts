/** Restores savepoints on real Flink, many in one JVM. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { harnessClassPath, runProgram } from '../../client/jvm/harness.ts';
import { compile, findJdk } from '../../client/jvm/jdk.ts';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import { isBounded, labelOf } from '../../server/sources/sluice/compile/transformations.ts';
import type { FlinkVersion } from '../../server/job/versions.ts';
import { releaseOf } from '../../server/export/java/releases.ts';
import { tempFolder } from '../support/paths.ts';
import type { Restore, Trial } from '../support/restores.ts';
import { HOST, testProgram } from './host.ts';

/** Only the file's own words go in, and nothing of the model. */
function requestOf(text: string, finishing: Trial['finishing'] = {}) {
  const { program, complete } = analyzeText(text, { rules: [] });
  assert.ok(complete, text);
  const calls = program.calls.map((call) => {
    const inputs = call.inputs.map((input) => program.calls.indexOf(input));
    if (call.type !== 'step') return { kind: 'union', inputs };
    const { kind, variant, options } = call;
    const name = labelOf(call);
    return { ...options, kind, variant, name, inputs, bounded: isBounded(call), finishing: finishing[name] };
  });
  return { calls, config: Object.fromEntries(program.job.settingsInForce.map(({ key, value }) => [key, value])) };
}

/** Trials in a row with one old job share its savepoint. */
export async function restoreOnFlink(version: FlinkVersion, trials: Trial[]): Promise<Restore[]> {
  const jdk = await findJdk(HOST);
  const classPath = await harnessClassPath(jdk, releaseOf(version), HOST);
  // Flink's tasks cannot load the classes of a program that is run from its source.
  const folder = tempFolder();
  assert.deepEqual(
    await compile(jdk, folder, ['Restores', 'ProbedJob', 'Probes'].map(testProgram), classPath, HOST),
    [],
  );

  const requests: { old: object; new: object[] }[] = [];
  trials.forEach(({ old, new: next, finishing }, index) => {
    const last = trials[index - 1];
    if (last?.old !== old || last.finishing !== finishing) requests.push({ old: requestOf(old, finishing), new: [] });
    requests.at(-1)!.new.push(requestOf(next));
  });
  const restores: Restore[] = [];
  const said: string[] = [];
  await runProgram<Omit<Restore, keyof Trial>>(jdk, [join(folder, 'classes'), ...classPath], 'Restores', {
    requests,
    jvmFlags: ['-Xmx1500m', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'],
    onLine: (line) => said.push(line),
    onAnswer(answer) {
      // Ids of jobs and paths differ from run to run.
      const error = answer.error?.replace(/file:\S+|CheckpointMetadata@\w+/g, '…').slice(0, 200);
      restores.push({ ...trials[restores.length]!, ...answer, error });
    },
  });
  assert.equal(restores.length, trials.length, `${trials[restores.length]?.old}\n${said.slice(0, 40).join('\n')}`);
  return restores;
}
