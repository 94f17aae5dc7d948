import assert from 'node:assert/strict';
import { restoreReportOf } from '../../server/analysis/restoreReport.ts';
import { withoutImplementation } from '../../server/panel/withoutImplementation.ts';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';

/** A job holds its Java and its settings as they were written, so those are compared as Sluice reads them. */
export function assertSameJob(text: string, original: string): void {
  const [is, was] = [analyzeText(text), analyzeText(original)];
  const asRead = ({ job }: typeof is) => {
    const { settings, settingsInForce, configSources, ...rest } = withoutImplementation(job);
    return { ...rest, keys: settingsInForce.map(({ key }) => key) };
  };
  assert.deepEqual(asRead(is), asRead(was));
  const edited = restoreReportOf(is, was)?.operators.filter(({ status }) => status !== 'same');
  assert.deepEqual(edited ?? [], []);
}
