import assert from 'node:assert/strict';
import { writeSluice } from '../../../server/export/sluice/writeSluice.ts';
import { recordedJar } from '../../support/realJobs.ts';

describe('the heading of an imported file', () => {
  it("says so when the model differs from Flink's job graph, and only then", () => {
    const heading = writeSluice(recordedJar('end-of-stream-2.2')).replaceAll('\n//', '');
    assert.match(heading, /not the real job's \(model-differs\)\. Flink makes the exchange from .* blocking/);
    assert.doesNotMatch(writeSluice(recordedJar('groups-2.2')), /model-differs/);
  });
});
