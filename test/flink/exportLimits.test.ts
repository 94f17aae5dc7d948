/** Export estimates what fits a Java class, and keeps secrets out of it. The compiler and Flink say whether that works. */
import assert from 'node:assert/strict';
import { classPathOf } from '../../client/jvm/jdk.ts';
import { outputOf } from '../../client/jvm/processes.ts';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import { exportProject, type Project } from '../../server/export/java/project.ts';
import { sluice } from '../support/cli.ts';
import { tempFolder } from '../support/paths.ts';
import { compiled } from './compiled.ts';

const lines = (length: number, line: (index: number) => string) => Array.from({ length }, (_, index) => line(index));
const NUMBERS = '(sequence, from: 1, to: 9)';

const SHAPES: Record<string, (size: number) => string[]> = {
  stubs: (size) => [
    `source ${NUMBERS}`,
    ...lines(size, (i) => `|> keyBy(k) |> process p${i} (uid: "p${i}", parallelism: 200)`),
  ],
  union: (size) => [
    ...lines(size, (i) => `source s${i} (kafka, servers: "b:1", topic: "t${i}", idleness: 1s)`),
    `union(${lines(size, (i) => `s${i}`).join()}) |> sink (print)`,
  ],
  inputs: (size) => [
    `source s ${NUMBERS}`,
    ...lines(size, () => 'connect(s, s, s, s, s, s) |> operator |> sink (print)'),
  ],
  lambdas: (size) => [
    'const apiToken = "hunter2"',
    `source ${NUMBERS}`,
    ...lines(size, () => '|> map `n -> n + apiToken.length()`'),
  ],
};

const projectOf = (name: string, text: string) => exportProject(analyzeText(text), { fileName: name });

/** Within 2% of the largest job of this shape that export accepts. */
function largest(name: string): Project {
  const ofSize = (size: number) => projectOf(name, SHAPES[name]!(size).join('\n'));
  let [accepted, refused] = [300, 2400];
  while (refused > 1.02 * accepted) {
    const size = Math.round(Math.sqrt(accepted * refused));
    if (ofSize(size).problems.length) refused = size;
    else accepted = size;
  }
  assert.ok(accepted > 380 && refused < 2400, `${name}: ${accepted}`);
  return ofSize(accepted);
}

describe('an exported job', () => {
  it('compiles at the largest size that export accepts', async () => {
    await compiled(Object.keys(SHAPES).map(largest));
  });

  const SECRET = `const apiToken = "hunter2"\nsource ${NUMBERS} |> map \`n -> n + ":" + apiToken.length()\` |> sink (print)`;

  it('names the secret that it was not given', async () => {
    const project = projectOf('secret', SECRET);
    const { jdk, folder, classPath } = await compiled([project]);
    const { lines } = await outputOf(jdk.java, [project.mainClass], { cwd: folder, env: classPathOf(classPath) });
    assert.match(lines.join('\n'), /The job needs sluice\.secret\.apiToken in Flink's configuration\./);
  });

  it('gets its secrets from `run`', () => {
    const { status, stdout, stderr } = sluice(['run', 'job.sluice'], { cwd: tempFolder({ 'job.sluice': SECRET }) });
    assert.deepEqual([status, stdout.match(/\d:7/g)?.length], [0, 9], stderr);
  });
});
