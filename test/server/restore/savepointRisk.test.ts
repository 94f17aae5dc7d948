import assert from 'node:assert/strict';
import { analyze, analyzeChanged, isPlanned, type Analysis } from '../../../server/analysis/analyze.ts';
import type { Planned } from '../../../server/flink/feasibility/planned.ts';
import type { Change, NewValues } from '../../../server/job/change.ts';
import { savepointRisk } from '../../../server/restore/savepointRisk.ts';
import { readPlan } from '../../../server/sources/plan/readPlan.ts';
import type { ImportedJob } from '../../../server/sources/real/importedJob.ts';
import { realSource } from '../../../server/sources/real/source.ts';
import { recordedJobs } from '../../support/realJobs.ts';
import { recordedRestores } from '../../support/restores.ts';
import { restAnswerOf } from '../sources/plan/roundTrip.ts';
import { edited, planned } from './compare.ts';

const set = (call: string, values: NewValues): Change => ({ type: 'operator', call, set: values });
const setting = (key: string, value: string): Change => ({ type: 'setting', key, value });

function real(job: ImportedJob) {
  const analysis = analyze(realSource(job), { rules: [] });
  assert.ok(isPlanned(analysis));
  return analysis;
}

function riskOf(before: Analysis & Planned, change: Change, baseline?: Planned) {
  const after = analyzeChanged(before, [change]);
  assert.ok(isPlanned(after));
  return savepointRisk(before, after, baseline);
}

describe('the risk of a change to a savepoint', () => {
  const JOB = 'source s (kafka, uid: "s") |> map parse |> keyBy |> reduce total |> sink out (discard)';
  const UNCHAIN = set('parse', { chaining: 'head' });
  const SPLIT = set('out', { chaining: 'head' });
  const IGNORE = 'execution.state-recovery.ignore-unclaimed-state';

  it('is that it fails, loses state or is unknown', () => {
    assert.equal(riskOf(planned(JOB), SPLIT), 'fails');
    assert.equal(riskOf(planned(JOB), setting('pipeline.max-parallelism', '64')), 'fails');
    assert.equal(riskOf(planned(`config { ${IGNORE}: true }\n${JOB}`), SPLIT), 'loses-state');
    assert.equal(riskOf(planned(edited(JOB, 'keyBy |> reduce', 'process')), SPLIT), 'unknown');
    assert.equal(
      riskOf(planned(edited(JOB, 'reduce', 'window')), { type: 'processingTime', call: 'total' }),
      'unknown',
    );
  });

  it('is none where the ids and key groups stay', () => {
    assert.equal(riskOf(planned(JOB), setting('parallelism.default', '8')), undefined);
    assert.equal(riskOf(planned(edited(JOB, 'total', 'total (uid: "t")')), SPLIT), undefined);
  });

  it('is none for a job that has no savepoint, or nothing in it', () => {
    assert.equal(
      riskOf(planned(`config { execution.runtime-mode: BATCH }\n${edited(JOB, 'kafka', 'file')}`), SPLIT),
      undefined,
    );
    assert.equal(riskOf(planned(edited(JOB, 'total', 'total (parallelism: 4, maxParallelism: 2)')), SPLIT), undefined);
    assert.equal(
      riskOf(planned('source s (socket) |> sink out (print)'), setting('pipeline.max-parallelism', '64')),
      undefined,
    );
  });

  it("is measured on the baseline's savepoint, and leaves out what was wrong already", () => {
    const [baseline, broken] = [planned(JOB), planned(edited(JOB, '(discard', '(discard, chaining: head'))];
    const mend = set('out', { chaining: null });
    assert.equal(riskOf(broken, mend), 'fails');
    assert.equal(riskOf(broken, mend, baseline), undefined);
    assert.equal(riskOf(broken, UNCHAIN, baseline), undefined);
    assert.equal(riskOf(broken, setting(IGNORE, 'true'), baseline), 'loses-state');
  });

  it('is unknown where an operator that was in doubt gets a second reason', () => {
    const job = (body: string) => planned(edited(JOB, 'keyBy |> reduce total', `process total \`${body}\``));
    assert.equal(riskOf(job('new B()'), setting('parallelism.default', '2'), job('new A()')), undefined);
    assert.equal(riskOf(job('new B()'), SPLIT, job('new A()')), 'unknown');
  });

  it('is none for more slots, in every recorded plan and jar, with itself as the baseline too', () => {
    for (const { path, read } of recordedJobs()) {
      const job = real(read());
      for (const baseline of [undefined, { ...job }])
        assert.equal(riskOf(job, setting('taskmanager.numberOfTaskSlots', '7'), baseline), undefined, path);
    }
  });

  it("does not trust the ids of a cluster's job once a change may have moved them", () => {
    const risks: (string | undefined)[] = [];
    for (const { old } of recordedRestores('restores.jsonl').filter((_, index) => index % 36 === 0)) {
      const whole = planned(old);
      const job = real(readPlan(restAnswerOf(whole.plan, 'a'.repeat(32))));
      for (const { operator } of whole.plan.streamGraph.nodes)
        for (const change of [set(operator.call, { chaining: 'never' }), set(operator.call, { parallelism: 3 })]) {
          const truth = riskOf(whole, change);
          for (const risk of [riskOf(job, change), riskOf(job, change, { ...job })]) {
            if (risk !== 'unknown') assert.equal(risk, truth, `${JSON.stringify(change)}\n${old}`);
            risks.push(risk);
          }
        }
    }
    assert.ok(risks.includes(undefined) && risks.includes('unknown'));
  });
});
