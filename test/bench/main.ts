/** Prints the figures of docs/performance.md. It needs what .ci/run installs, and a machine that does nothing else. */
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { applyEdits } from '../../server/sources/sluice/edits/edits.ts';
import { fixture, readFixture, ROOT, tempFolder } from '../support/paths.ts';
import { timeAnalysis, timeRatio, weighAnalysis } from './analysis.ts';
import { timeFlinkPlanner } from './flinkPlanner.ts';
import { measurePanel } from './panel.ts';
import { editOf, measureEdits, timeCheck, timeServerStart } from './server.ts';
import { median, percentile } from './statistics.ts';

const JOBS = ['typical', 'long', 'wide'] as const;

const shown = (value: number) => value.toFixed(value < 20 ? 1 : 0);
const row = (what: string, measured: string, target = '', isMet?: boolean) =>
  console.log(`| ${what} | ${measured} | ${target} | ${isMet === undefined ? '' : isMet ? 'met' : '**missed**'} |`);
const under = (what: string, value: number, most: number) =>
  row(what, `${shown(value)} ms`, `under ${most} ms`, value < most);

/** The shape of `long`, at any size. */
function chain(operators: number, parallelism: number): string {
  const steps = Array.from({ length: operators }, (_, i) => `${i % 5 === 4 ? '  |> keyBy(id)\n' : ''}  |> map m${i}\n`);
  return `config { parallelism.default: ${parallelism} }\nsource in (kafka)\n${steps.join('')}`;
}

async function scaling(what: string, small: string, large: string): Promise<void> {
  const time = await timeRatio(small, large);
  const memory = weighAnalysis(large) / weighAnalysis(small, 50);
  row(
    what,
    `${shown(time)} times the time, ${shown(memory)} times the memory`,
    'at most 12 times',
    Math.max(time, memory) <= 12,
  );
}

const planner = await timeFlinkPlanner(JOBS.map((name) => fixture('corpus', 'large', `${name}.sluice`)));
// Where this is set, Node reads every certificate in it before it runs a line of any program.
delete process.env.NODE_EXTRA_CA_CERTS;
console.log(
  `${cpus()[0]?.model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.versions.node}\n`,
);
console.log('| What | Measured | Target | |\n| --- | --- | --- | --- |');

// First, while this process is small and so quick to fork.
process.env.SLUICE_CACHE = tempFolder();
row('Server start to first diagnostics', `${shown(await timeServerStart())} ms`);
row('`sluice check` on a small file', `${shown(await timeCheck())} ms`);

for (const [index, name] of JOBS.entries()) {
  const text = readFixture('corpus', 'large', `${name}.sluice`);
  const { flink, medianMs } = planner[index]!;
  const isTypical = name === 'typical';
  const against = (what: string, ms: number, factor: number) => {
    const measured = `${shown(ms)} ms, ${shown(medianMs / ms)} times faster`;
    if (isTypical) row(`${name}: ${what}`, measured);
    else row(`${name}: ${what}`, measured, `${factor} times faster`, medianMs / ms >= factor);
  };
  row(`${name}: Flink ${flink}'s planner`, `${shown(medianMs)} ms`);
  against('text to full analysis', await timeAnalysis(text), 20);
  const { times, megabytes } = await measureEdits(text, 10_000);
  against('edit to diagnostics', median(times), 10);
  if (isTypical) under(`${name}: edit to diagnostics, 95th percentile`, percentile(times, 0.95), 16);
  const redraws = await measurePanel(text, (run) => applyEdits(text, [editOf(text, run)]));
  under(`${name}: edit to redrawn panel`, median(redraws), isTypical ? 100 : 1000);
  // The heap swings with garbage collection, so the halves are compared by their peaks.
  const [early, late] = [Math.max(...megabytes.slice(0, 100)), Math.max(...megabytes.slice(100))];
  row(
    `${name}: server memory, first and last 5,000 edits`,
    `${shown(early)} MB, ${shown(late)} MB`,
    'under 200 MB, no growth',
    Math.max(early, late) < 200 && late < 1.05 * early,
  );
}
await scaling('200 to 2,000 operators', chain(200, 100), chain(2000, 100));
await scaling('2,000 to 20,000 operators', chain(2000, 100), chain(20_000, 100));
await scaling('Parallelism 3,000 to 30,000', chain(20, 3000), chain(20, 30_000));
execSync('npm run package', { cwd: ROOT, stdio: 'ignore' });
row('The .vsix', `${shown(statSync(join(ROOT, `${manifest.name}-${manifest.version}.vsix`)).size / 1000)} kB`);
