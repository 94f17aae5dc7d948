import assert from 'node:assert/strict';
import type { ToPanel } from '../../media/model/messages.ts';
import { receive, type Shown } from '../../media/ui/receive.ts';
import { FIRST_STATE, stateOfJob, withJob } from '../../media/ui/state.ts';
import { modelOf, setting } from './support.ts';

describe("the panel's state", () => {
  const { snapshot } = modelOf('source a (kafka) |> sink b (print)');
  const whatIf = [setting('parallelism.default', 3)];
  const file = (uri: string, version = 1) => ({ type: 'file', file: { uri, name: uri, snapshot, version } }) as const;
  const missing: ToPanel = { type: 'missing', file: { uri: 'a', name: 'a', notice: { text: 'It is gone.' } } };
  const after = (...messages: ToPanel[]) =>
    [file('a'), ...messages].reduce<Shown>(receive, { state: withJob(FIRST_STATE, 'a', () => ({ whatIf })) });
  const whatIfsIn = ({ state }: Shown) => ['a', 'b'].map((uri) => stateOfJob(state, uri).whatIf);

  it('is kept for each job', () => assert.deepEqual(whatIfsIn(after(file('b'), file('a'))), [whatIf, []]));

  it('goes with a renamed file, also if that was missed for a moment', () =>
    assert.deepEqual(whatIfsIn(after(missing, { ...file('b'), formerUri: 'a' })), [[], whatIf]));

  it('does not pass to the next untitled file', () =>
    assert.deepEqual(whatIfsIn(after(missing, { ...file('a'), formerUri: null })), [[], []]));

  it('says that a what-if was written only until the next edit', () => {
    const applied: ToPanel = { type: 'applied', uri: 'a', outcome: { type: 'written', version: 2 } };
    const written = after(applied, file('a', 2));
    assert.deepEqual([written.outcome?.type, whatIfsIn(written)], ['written', [[], []]]);
    assert.equal(receive(written, file('a', 3)).outcome, undefined);
  });

  it('keeps a what-if that was refused', () =>
    assert.deepEqual(whatIfsIn(after({ type: 'applied', uri: 'a', outcome: { type: 'refusal', reason: '' } })), [
      whatIf,
      [],
    ]));
});
