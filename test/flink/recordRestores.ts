/** Records restores on real Flink in test/fixtures/savepoints: `npm run fixtures:restores -- [FILE...]`. */
import { writeFileSync } from 'node:fs';
import { CHOSEN } from '../support/chosenRestores.ts';
import { fixture } from '../support/paths.ts';
import { TESTED_VERSIONS } from './host.ts';
import { restoreOnFlink } from './restores.ts';
import { randomTrials } from './restoreTrials.ts';

const FILES = new Map(
  TESTED_VERSIONS.flatMap((version, index) =>
    Object.entries({
      chosen: () => Object.values(CHOSEN).map(({ outcome, isOpen, ...trial }) => trial),
      // Each version gets other jobs.
      wide: () => randomTrials('wide', 10 + index, 60),
      narrow: () => randomTrials('narrow', 20 + index, 100),
      ending: () => randomTrials('ending', 30 + index, 120),
    }).map(([name, trials]) => [`${name}-${version}.jsonl`, { version, trials }]),
  ),
);

const asked = process.argv.slice(2);
if (asked.some((file) => !FILES.has(file))) {
  console.error(`The files are ${[...FILES.keys()].join(', ')}.`);
  process.exit(2);
}

for (const [file, { version, trials }] of FILES) {
  if (asked.length && !asked.includes(file)) continue;
  const restores = await restoreOnFlink(version, trials());
  writeFileSync(fixture('savepoints', file), restores.map((restore) => `${JSON.stringify(restore)}\n`).join(''));
  console.log(`${file}: Flink refused ${restores.filter(({ error }) => error).length} of ${restores.length}`);
}
