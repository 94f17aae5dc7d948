import assert from 'node:assert/strict';
import { CHOSEN } from '../support/chosenRestores.ts';
import { outcomeOf } from '../support/restores.ts';
import { TESTED_VERSIONS } from './host.ts';
import { restoreOnFlink } from './restores.ts';

// The verdicts are held against recordings. This shows that the recorder still works, and Flink still agrees.
for (const version of TESTED_VERSIONS)
  describe(`restores on Flink ${version}`, () => {
    it('end as they were recorded', async () => {
      // Over a hundred subtasks take long to start.
      const quick = Object.entries(CHOSEN).filter(
        ([, trial]) => trial.outcome !== 'ok' || !trial.new.includes(': 130'),
      );
      const restores = await restoreOnFlink(
        version,
        quick.map(([, trial]) => trial),
      );
      assert.deepEqual(
        restores.map((restore, index) => [quick[index]![0], outcomeOf(restore)]),
        quick.map(([what, { outcome }]) => [what, outcome]),
      );
    });
  });
