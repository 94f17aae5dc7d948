import assert from 'node:assert/strict';
import { strategiesToTry } from '../../media/model/strategies.ts';
import { countChanges, differenceFrom, NO_WHAT_IF } from '../../media/model/whatIf.ts';
import { analyzeText } from '../../server/sources/sluice/analyzeText.ts';
import { applyEdits } from '../../server/sources/sluice/edits/edits.ts';
import type { WhatIf } from '../../server/protocol.ts';
import { whatIfEdits } from '../../server/panel/whatIfEdits.ts';
import { jobsIn } from '../support/paths.ts';
import { modelOf, named } from './support.ts';

const applied = (text: string, whatIf: WhatIf) => applyEdits(text, whatIfEdits(analyzeText(text), whatIf));

describe('what if', () => {
  it('shows the very job that applying it writes, after which nothing is left to try', () => {
    for (const { name, text } of [...jobsIn('corpus', 'named'), ...jobsIn('corpus', 'random').slice(0, 100)]) {
      const model = modelOf(text);
      if (!model.snapshot.complete) continue;
      const steps = model.plan.streamGraph.nodes.filter(
        ({ operator, index }) => !operator.nonParallel && operator.role !== 'tagger' && index % 2,
      );
      const whatIf: WhatIf = {
        taskManagers: 7,
        config: {
          'parallelism.default': 5,
          'taskmanager.numberOfTaskSlots': 3,
          'taskmanager.load-balance.mode': 'SLOTS',
        },
        parallelism: Object.fromEntries(steps.map((node) => [node.operator.call, 9])),
      };
      const [shown, written] = [modelOf(text, { whatIf }), modelOf(applied(text, whatIf))];
      for (const part of ['transformations', 'config', 'taskManagers'] as const)
        assert.deepEqual(shown.plan.job[part], written.plan.job[part], name);
      assert.equal(countChanges(differenceFrom(written.snapshot.job, whatIf)), 0, name);
    }
  });

  it('changes only what it has to', () => {
    const text = named('socket-word-count');
    const whatIf = { config: { 'parallelism.default': 4 }, parallelism: { out: 4 } };
    assert.equal(
      applied(text, whatIf),
      text.replace('default: 2', 'default: 4').replace('parallelism: 1', 'parallelism: 4'),
    );
  });

  it('writes a job line and a config into a file that has neither', () => {
    const text = applied('source a (kafka) |> sink b (print)', {
      ...NO_WHAT_IF,
      taskManagers: 2,
      config: { 'parallelism.default': 2 },
    });
    assert.match(text, /^job .*\(taskManagers: 2\)\n\nconfig {\n {2}parallelism.default: 2\n}\n\nsource a/);
  });

  it('says when the scheduler could not run them, or the network memory would not do', () => {
    const verdictWith = (text: string, config: WhatIf['config']) =>
      modelOf(text, { whatIf: { ...NO_WHAT_IF, config } }).answer.text;
    assert.match(
      verdictWith(named('batch-adaptive'), { 'execution.batch-shuffle-mode': 'ALL_EXCHANGES_PIPELINED' }),
      /cannot run pipelined/,
    );
    const small = 'config { taskmanager.memory.process.size: 1728m }\nsource a (kafka) |> keyBy(k) |> sink b (print)';
    assert.match(verdictWith(small, { 'parallelism.default': 5000 }), /network buffers/);
    assert.match(verdictWith(small, { 'parallelism.default': 5 }), /^Needs 5/);
  });

  it('offers only the strategies of the version and the mode', () => {
    const offered = (text: string) => strategiesToTry(modelOf(text).plan).map(({ label }) => label);
    assert.deepEqual(offered(named('batch-stages')), [
      'Load balance',
      'Failover',
      'Runtime mode',
      'Batch shuffle',
      'Scheduler',
    ]);
    const old = offered('job "j" (flink: "1.12")\nsource a (kafka) |> sink b (print)');
    assert.ok(old.includes('Scheduling') && !old.includes('Load balance'));
  });

  it('says when Flink would reject the settings', () => {
    const whatIf = { ...NO_WHAT_IF, parallelism: { b: 3 } };
    const { tone, text } = modelOf('source a (kafka) |> forward |> sink b (print)', { whatIf }).answer;
    assert.equal(tone, 'error');
    assert.match(text, /`forward` joins `a` and `b`/);
  });
});
