/** Restores savepoints on real Flink, many in one JVM. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import * as v from 'valibot';
import { harnessClassPath } from '../../client/jvm/harness.ts';
import { compile, findJdk } from '../../client/jvm/jdk.ts';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import { isBounded, labelOf } from '../../server/sources/sluice/compile/transformations.ts';
import type { FlinkVersion } from '../../server/job/versions.ts';
import { releaseOf } from '../../server/flink/releases.ts';
import { tempFolder } from '../support/paths.ts';
import type { Restore, Trial } from '../support/restores.ts';
import { answersOf } from './ask.ts';
import { HOST, testProgram } from './host.ts';

const Answer = v.object({
  finished: v.optional(v.array(v.string())),
  got: v.optional(v.record(v.string(), v.array(v.string()))),
  error: v.optional(v.string()),
});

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
  const classPath = await harnessClassPath(jdk, 'run', releaseOf(version), HOST);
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
  const answers = await answersOf([join(folder, 'classes'), ...classPath], 'Restores', {
    requests,
    answer: Answer,
    jvmFlags: ['-Xmx1500m', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'],
  });
  assert.equal(answers.length, trials.length);
  return trials.map((trial, index) => ({
    ...trial,
    ...answers[index],
    // Ids of jobs and paths differ from run to run.
    error: answers[index]?.error?.replace(/file:\S+|CheckpointMetadata@\w+/g, '…').slice(0, 200),
  }));
}
