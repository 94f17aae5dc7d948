import assert from 'node:assert/strict';
import { describe as describeFocus } from '../../media/words/facts.ts';
import type { Scene } from '../../media/drawing/scene.ts';
import { FOLDS_IN } from '../../media/model/folds.ts';
import { intersects } from '../../media/layout/geometry.ts';
import { hasJob, Model } from '../../media/model/model.ts';
import { notesOn } from '../../media/words/notes.ts';
import { resolve, selectEdge, selectOperator, selectSubtask, selectTask } from '../../media/model/selection.ts';
import { NOT_SIMULATED_NOTE } from '../../server/explain/schedule.ts';
import { analyze } from '../../server/analysis/analyze.ts';
import { snapshotOf } from '../../server/panel/snapshot.ts';
import { readPlan } from '../../server/sources/plan/readPlan.ts';
import { realSource } from '../../server/sources/real/source.ts';
import { VIEWS } from '../../media/model/view.ts';
import { jobsIn, readFixture } from '../support/paths.ts';
import { assertShows, FOLDED, large, markupOf, modelOf, named, sceneOf, targetsOf, textsOf } from './support.ts';

/** Its last task has slots of its own, among many. */
const MIXED_GROUPS = `config { parallelism.default: 20 }
source a (kafka) |> keyBy(k) |> map m |> sink b (print, parallelism: 3, slotSharingGroup: "other")`;

const occurrences = (text: string, part: string) => text.split(part).length - 1;

const planSnapshot = (text: string) => snapshotOf(analyze(realSource(readPlan(text))));

describe('every view', () => {
  const jobs = [...jobsIn('corpus', 'named'), ...jobsIn('corpus', 'random').slice(0, 60)];

  it('draws each job inside its bounds, with nothing to click on top of something else', () => {
    for (const { name, text } of jobs) {
      const model = modelOf(text);
      for (const view of model.plan.summary.operators ? VIEWS : []) {
        const scene = sceneOf(model, view);
        assert.doesNotMatch(
          markupOf(scene) + scene.headline?.length,
          /NaN|Infinity|"undefined|width="-/,
          `${name} ${view}`,
        );
        const boxes = targetsOf(scene).map(({ box }) => box);
        boxes.forEach((box, place) => {
          const isInside =
            box.x > -1 && box.y > -1 && box.x + box.width < scene.width + 1 && box.y + box.height < scene.height + 1;
          assert.ok(isInside, `${name} ${view}: ${JSON.stringify(box)} is outside`);
          assert.ok(
            !boxes.slice(0, place).some((other) => intersects(box, other)),
            `${name} ${view}: overlap at ${JSON.stringify(box)}`,
          );
        });
      }
    }
  });

  it('can describe whatever is clicked, and show it in every other view', () => {
    const model = modelOf(named('batch-stages'));
    for (const { selection } of VIEWS.flatMap((view) => targetsOf(sceneOf(model, view)))) {
      assert.ok(describeFocus(model, resolve(model, selection))?.title, JSON.stringify(selection));
      for (const view of VIEWS) assert.doesNotMatch(markupOf(sceneOf(model, view, selection)), /NaN/);
    }
  });

  it('has something to bring into sight for whichever operator, task or edge is selected', () => {
    for (const text of [FOLDED, named('batch-stages'), named('window-join'), MIXED_GROUPS]) {
      const model = modelOf(text);
      const { streamGraph, jobGraph } = model.plan;
      const selections = [
        ...streamGraph.nodes.map((node) => selectOperator(model, node)),
        ...streamGraph.edges.map((edge) => selectEdge(model, edge)),
        ...jobGraph.vertices.map((vertex) => selectTask(model, vertex)),
      ].filter((_, place) => text !== FOLDED || place % 5 === 0);
      for (const view of VIEWS)
        for (const selection of selections)
          assert.ok(
            targetsOf(sceneOf(model, view, selection)).some(({ selected }) => selected),
            `${view} ${JSON.stringify(selection)}`,
          );
    }
  });

  it('unfolds all that it folds', () => {
    const model = modelOf(FOLDED);
    for (const view of VIEWS) {
      const foldsOf = (scene: Scene) => [...new Set(targetsOf(scene).flatMap(({ fold }) => fold ?? []))];
      assert.deepEqual(foldsOf(sceneOf(model, view)), FOLDS_IN[view]);
      const whole = sceneOf(model, view, undefined, { unfolded: FOLDS_IN[view] });
      assert.deepEqual(foldsOf(whole), []);
      const { operators, subtasks, regions } = model.plan.summary;
      const [type, amount] =
        view === 'schedule'
          ? ['region', regions]
          : ['operators', 'tasks'].includes(view)
            ? ['operator', operators]
            : ['subtask', subtasks];
      assert.equal(targetsOf(whole).filter(({ selection }) => selection?.type === type).length, amount, view);
    }
  });

  it('gives the answer of the header, and no running time, for a job that does not run', () => {
    const pipelined =
      'config {\n execution.runtime-mode: BATCH\n execution.batch-shuffle-mode: ALL_EXCHANGES_PIPELINED\n}';
    const small = 'config {\n taskmanager.memory.process.size: 1728m\n parallelism.default: 5000\n}';
    const jobs = [pipelined, small].map((config) => `${config}\nsource a (file) |> keyBy(k) |> sink b (print)`);
    for (const text of [...jobs, readFixture('observed', 'runs', 'slots-held.sluice')]) {
      const model = modelOf(text);
      assert.equal(model.answer.tone, 'error');
      for (const view of ['slots', 'schedule', 'failover'] as const)
        assert.match(sceneOf(model, view).headline!, /does not run|cannot run|never gets/, view);
    }
  });

  it('refuses to simulate a job past the limit, and still draws the rest of it', () => {
    const model = modelOf(`config { parallelism.default: 30000 }\nsource (kafka)${' |> rebalance |> map'.repeat(9)}`);
    assert.deepEqual(
      VIEWS.filter((view) => sceneOf(model, view).headline === NOT_SIMULATED_NOTE),
      ['schedule', 'failover'],
    );
    assertShows(sceneOf(model, 'slots'), '30,000 TaskManagers');
  });

  it('draws a wide job with no more shapes than a narrow one', () => {
    const model = modelOf(large('wide'));
    for (const view of VIEWS) assert.ok(occurrences(markupOf(sceneOf(model, view)), '<') < 200, view);
  });
});

describe('the Graph tab', () => {
  const wordCount = modelOf(named('socket-word-count'));

  it('stacks operators in their task and says why each chain breaks', () => {
    const scene = sceneOf(wordCount, 'tasks');
    assertShows(scene, 'Task 4', 'split', 'nonEmpty', 'HASH', 'keyBy(word)', 'REBALANCE', 'parallelism 2 → 1');
    assert.equal(occurrences(markupOf(scene), 'badge warning'), 1);
  });

  it('puts chained sources above the operator that they feed', () => {
    const text =
      'source a (kafka)\nsource b (kafka)\nconnect(a, b) |> operator m (chaining: headWithSources) |> sink s (print)';
    const labels = targetsOf(sceneOf(modelOf(text), 'tasks')).map(({ label }) => label);
    assert.deepEqual(labels.slice(1, 4), ['Source: a', 'Source: b', 'm']);
  });

  it('dashes blocking edges only', () => {
    assert.equal(occurrences(markupOf(sceneOf(modelOf(named('batch-stages')), 'tasks')), 'line dashed'), 4);
    assert.doesNotMatch(markupOf(sceneOf(wordCount, 'tasks')), /dashed/);
  });

  it('draws one wire for each channel of a small edge', () => {
    assert.equal(occurrences(markupOf(sceneOf(wordCount, 'subtasks')), 'wire line'), 2 + 4 + 2);
  });

  it('folds a wide task around the selected subtask, and its edge to a band', () => {
    const model = modelOf(large('wide'));
    const scene = sceneOf(model, 'subtasks', selectSubtask(model, model.plan.jobGraph.vertices[0]!, 5000));
    assertShows(scene, '5000', '5001–9999', '3–9998', '100,000,000 channels');
    assert.match(markupOf(scene), /class="band"/);
  });

  it('marks what changed against the baseline, and state that does not restore', () => {
    const baseline = 'source a (kafka, uid: "a") |> keyBy(k) |> reduce total |> sink out (print)';
    const text = baseline.replace('|> keyBy', '|> map extra |> keyBy');
    assertShows(sceneOf(modelOf(text, { baseline }), 'tasks'), 'A', 'M!');
    assert.equal(modelOf(`// Only a comment.\n${baseline}`, { baseline }).snapshot.changes, undefined);
  });
});

describe('the Slots tab', () => {
  const job = (header: string) => `job "j" (${header})
config {
  parallelism.default: 3
  taskmanager.numberOfTaskSlots: 2
}
source a (kafka) |> keyBy(k) |> sink b (print)`;

  it('shows subtasks in slots in TaskManagers, free slots, and local against remote channels', () => {
    const scene = sceneOf(modelOf(job('taskManagers: 2')), 'slots');
    assertShows(
      scene,
      'TaskManager 1',
      '4 subtasks',
      '2 subtasks',
      'Slot 2',
      '#2',
      'free',
      '5 local channels',
      '4 over the network',
    );
  });

  it('draws missing slots as missing', () => {
    const model = modelOf(job('taskManagers: 1'));
    assertShows(sceneOf(model, 'slots'), 'No place', 'for 1 slot');
    assert.deepEqual(model.answer, {
      verdict: 'fails',
      tone: 'error',
      label: 'Will not run',
      text: 'Does not fit 1 TaskManager with 2 slots: 1 slot missing.',
    });
  });

  it('lets one TaskManager stand for those alike, but never for the selected one', () => {
    const model = modelOf(large('wide'));
    assertShows(sceneOf(model, 'slots'), '10,000 TaskManagers');
    assertShows(sceneOf(model, 'slots', { type: 'taskManager', index: 77 }), '9,999 TaskManagers', 'TaskManager 77');
  });

  it('shows a batch job at its busiest, or while the selection runs', () => {
    const model = modelOf(named('batch-stages'));
    assert.match(sceneOf(model, 'slots').headline!, /^At 0 s, 5 slots/);
    const join = model.plan.jobGraph.vertices.find(({ name }) => name === 'join')!;
    const scene = sceneOf(model, 'slots', selectSubtask(model, join, 1));
    assert.match(scene.headline!, /^At 40 s, 3 slots/);
    assert.ok(!textsOf(scene).includes('orders'));
  });
});

describe('the Schedule tab', () => {
  const stages = named('batch-stages');
  const rowsOf = (text: string) => targetsOf(sceneOf(modelOf(text), 'schedule')).map(({ label }) => label);

  it('lists regions in the order in which they start', () => {
    const tasks = rowsOf(stages).map((label) => /\((.*?)\)/.exec(label)![1]);
    assert.deepEqual([...new Set(tasks)], ['orders', 'customers', 'join', 'revenue', 'report: Committer']);
    assert.equal(tasks.length, 12);
  });

  it('shows the wait for a slot', () => {
    assert.match(rowsOf(`job "j" (taskManagers: 3)\n${stages}`)[3]!, /from 40 s to 50 s, after waiting 40 s for slots/);
  });

  it('gives regions that run alike one row', () => {
    assert.equal(rowsOf(stages.replace('default: 3', 'default: 500')).length, 5);
  });

  it('steps through the states of the subtasks', () => {
    const model = modelOf(named('socket-word-count'));
    const { events } = model.run.schedule();
    const states = [...Array(events.length + 1).keys()].map((step) =>
      textsOf(sceneOf(model, 'schedule', undefined, { step })).at(-1),
    );
    assert.deepEqual([...new Set(states)], ['CREATED', 'SCHEDULED', 'DEPLOYING', 'INITIALIZING', 'RUNNING']);
  });

  it('says which region never gets its slots', () => {
    const scene = sceneOf(
      modelOf('job "j" (taskManagers: 1)\nsource a (kafka, parallelism: 2) |> sink b (print)'),
      'schedule',
    );
    assertShows(scene, 'never gets slots');
    assert.match(scene.headline!, /^Region 0 .*never gets its slots/);
  });
});

describe('the Failover tab', () => {
  const model = modelOf(named('rescale-keeps-regions-apart'));

  it('lights only the failed region, and the wires inside it', () => {
    const scene = sceneOf(model, 'failover', selectSubtask(model, model.plan.jobGraph.vertices[1]!, 3));
    const lit = targetsOf(scene).flatMap(
      ({ label }) => /^(\S+): (fails|restarts)/.exec(label)?.slice(1).join(' ') ?? [],
    );
    assert.deepEqual(lit, ['in#1 restarts', 'wide#2 restarts', 'wide#3 fails', 'out#1 restarts']);
    assert.equal(occurrences(markupOf(scene), 'spreads'), 4);
    assert.match(scene.headline!, /4 of 12 subtasks would restart, in 1 of 3 regions/);
  });

  it('shows the results that a lost TaskManager takes with it', () => {
    const text = `config {\n execution.runtime-mode: BATCH\n jobmanager.scheduler: Default\n}\nsource a (file) |> keyBy(k) |> sink b (print)`;
    assertShows(sceneOf(modelOf(text), 'failover', { type: 'taskManager', index: 0 }), 'result is lost');
  });

  it('copes with a TaskManager that the cluster no longer has', () => {
    assert.match(
      sceneOf(model, 'failover', { type: 'taskManager', index: 99 }).headline!,
      /^Nothing restarts: there is no TaskManager 99/,
    );
  });

  it('gives a running time only to a job that survives the failure', () => {
    const labelsOf = (text: string) => sceneOf(modelOf(text), 'failover').remarks!.map(({ label }) => label);
    const ends = named('batch-stages');
    assert.match(sceneOf(modelOf(ends), 'failover').headline!, /the job ends/);
    assert.ok(!labelsOf(ends).includes('The job takes'));
    assert.ok(
      labelsOf(ends.replace('config {', 'config {\n  restart-strategy.type: fixed-delay')).includes('The job takes'),
    );
  });
});

describe('what cannot be known', () => {
  it('is said of an adaptive batch job', () => {
    const model = modelOf(named('batch-adaptive'));
    assert.match(notesOn(model).join(), /upper bounds/);
    assertShows(sceneOf(model, 'tasks'), '≤ 4');
  });

  it('is not said of the parallelism that a real adaptive job reported', () => {
    const snapshot = planSnapshot(readFixture('plans', 'sql-batch-report-2.2', 'rest-job.json'));
    assert.ok(hasJob(snapshot));
    const notes = notesOn(new Model(snapshot)).join();
    assert.match(notes, /tasks created so far/);
    assert.doesNotMatch(notes, /upper bounds/);
  });

  it('is said of an imported job, whose ids are not made up', () => {
    const model = modelOf('job "j" (imported: executionPlan)\nsource a |> sink b');
    assert.match(notesOn(model).join(), /assume/);
    const { facts } = describeFocus(model, resolve(model, { type: 'task', key: model.keys[0] }))!;
    assert.deepEqual(
      facts.filter(({ text }) => text.startsWith('unknown')).map(({ label }) => label),
      ['Max parallelism', 'JobVertexID'],
    );
  });
});
