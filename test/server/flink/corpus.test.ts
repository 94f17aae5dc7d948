import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { analyzeText } from '../../../server/sources/sluice/analyzeText.ts';
import { fixture, readFixture } from '../../support/paths.ts';
import { differenceFromFlink, type Answer } from '../../support/recorded.ts';

describe("Flink's recorded answers", () => {
  for (const folder of readdirSync(fixture('corpus')))
    for (const answers of readdirSync(fixture('corpus', folder)).filter((name) => name.endsWith('.jsonl'))) {
      // expected.jsonl is for the default version, expected-1.20.jsonl for 1.20.
      const version = /-([\d.]+)\.jsonl$/.exec(answers)?.[1];
      it(`match ${folder}/${answers}`, () => {
        const recorded = readFixture('corpus', folder, answers).trim().split('\n');
        const differences = recorded.flatMap((line) => {
          const { file, ...answer } = JSON.parse(line) as Answer & { file: string };
          const difference = differenceFromFlink(answer, analyzeText(readFixture('corpus', folder, file), { version }));
          return difference ? [`${file}: ${difference}`] : [];
        });
        assert.deepEqual(differences, []);
      });
    }
});
