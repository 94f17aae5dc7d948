import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyChanges } from '../../../../server/job/applyChanges.ts';
import type { Change, NewValues } from '../../../../server/job/change.ts';
import type { Job } from '../../../../server/job/job.ts';
import type { Surroundings } from '../../../../server/job/settings.ts';
import { applyEdits } from '../../../../server/sources/sluice/edits/edits.ts';
import { SluiceSource } from '../../../../server/sources/sluice/source.ts';
import { fixture, ROOT } from '../../../support/paths.ts';
import { randomChanges, restyled } from '../../../support/randomChanges.ts';
import { Dice, randomJob } from '../../../support/randomJobs.ts';

/** The job without what may rightly differ: the order of settings and exchanges, and the keys of unnamed calls. */
function essenceOf(job: Job, ignored: string[]): unknown {
  const { transformations: all, settings, settingsInForce, ...rest } = job;
  const describe = (index: number): unknown => {
    const t = all[index]!;
    if (t.type === 'operator') return `${t.handle} ${t.role}`;
    if (t.type === 'union') return t.inputs.map(describe);
    const keys = t.type === 'partition' ? t.keys?.map((key) => ({ ...key, call: '' })) : undefined;
    return { ...t, call: '', keys, input: describe(t.input) };
  };
  const sorted = (items: unknown[]) => items.map((item) => JSON.stringify(item)).sort();
  const operators = all.flatMap((t) =>
    t.type === 'operator' ? { ...t, call: '', inputs: t.inputs.map(describe) } : [],
  );
  const essence = {
    ...rest,
    name: '',
    operators,
    count: all.length,
    all: sorted(settings),
    inForce: sorted(settingsInForce),
  };
  return JSON.parse(JSON.stringify(essence, (key, value: unknown) => (ignored.includes(key) ? undefined : value)));
}

/** Facts about how the file is written, which a change knows nothing of. */
const ABOUT_THE_TEXT = ['constants', 'isEditedByHand'];

/** The edited text, once it is checked to compile to the changed job. Otherwise the reason for the refusal. */
function write(text: string, changes: Change[], surroundings?: Surroundings): { text?: string; reason?: string } {
  const source = new SluiceSource(text, '', surroundings);
  const written = source.write(changes);
  if (written.type === 'refusal') return { reason: written.reason };
  assert.equal(written.type, 'edits');
  const edited = new SluiceSource(applyEdits(text, written.edits), '', surroundings);
  const story = `${JSON.stringify({ changes, surroundings })}\n${text}\n${edited.text}`;
  assert.ok(edited.complete, `${edited.program.problems[0]?.message}\n${story}`);
  // A `keyBy` without Java makes a file a sketch, whose watermarks are assumed. A change leaves them as they were known.
  const turnsSketch = source.job.origins.watermarks !== edited.job.origins.watermarks;
  const ignored = [...ABOUT_THE_TEXT, ...(turnsSketch ? ['watermarks'] : [])];
  try {
    assert.deepEqual(essenceOf(applyChanges(source.job, changes), ignored), essenceOf(edited.job, ignored));
  } catch (error) {
    assert.fail(`${(error as Error).message}\n${story}`);
  }
  return { text: edited.text };
}

const JOB = 'source a |> map b';
const setting = (key: string, value: string | null): Change => ({ type: 'setting', key, value });
const onB = (set: NewValues): Change => ({ type: 'operator', call: 'b', set });
const config = (...lines: string[]) => `config {\n${lines.map((line) => `  ${line}\n`).join('')}}\n${JOB}`;

describe('changes written to a file', () => {
  it('compile to the job that applying them gives, in random jobs', () => {
    const written = new Map<string, number>();
    for (let seed = 1; seed <= Number(process.env.SLUICE_SEEDS ?? 1000); seed++) {
      const dice = new Dice(seed);
      const oldest = seed % 5 === 0;
      const text = restyled(randomJob(seed, { size: 3, cluster: seed % 2 === 0, oldest }), dice);
      const surroundings: Surroundings = {
        version: oldest ? '1.12' : '2.2',
        cluster: dice.chance(20) ? [{ key: 'pipeline.operator-chaining.enabled', value: 'true' }] : undefined,
      };
      const { job, complete } = new SluiceSource(text, '', surroundings);
      assert.ok(complete, text);
      const changes = randomChanges(job, dice);
      if (write(text, changes, surroundings).text === undefined) continue;
      for (const { type } of changes) written.set(type, (written.get(type) ?? 0) + 1);
    }
    assert.ok(written.size >= 6 && Math.min(...written.values()) > 50, JSON.stringify([...written]));
  });

  it('do so in files with Java, constants, broadcast state and imports too', () => {
    const folders = [join(ROOT, 'examples'), fixture('corpus', 'named'), fixture('savepoints')];
    const paths = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
    const texts = paths.filter((path) => path.endsWith('.sluice')).map((path) => readFileSync(path, 'utf8'));
    let written = 0;
    for (const [seed, text] of texts.entries())
      for (const variant of /^job /m.test(text) ? [text] : [text, `job "J" (imported: jar)\n${text}`]) {
        const { job, complete } = new SluiceSource(variant);
        const dice = new Dice(seed);
        for (let round = 0; complete && round < Number(process.env.SLUICE_ROUNDS ?? 2); round++)
          if (write(variant, randomChanges(job, dice)).text !== undefined) written++;
      }
    assert.ok(written > 100, `only ${written} were written`);
  });

  it('make the operator after a new keyBy keyed, and so stateful', () => {
    const changes: Change[] = [{ type: 'addExchange', call: 'b', input: 0, partitioner: 'HASH' }];
    assert.equal(write(JOB, changes).text, 'source a |> keyBy |> map b');
    const b = applyChanges(new SluiceSource(JOB).job, changes).transformations.at(-1);
    assert.deepEqual(b?.type === 'operator' && [b.keyed, b.stateful], [true, true]);
  });

  it('remove several options of one step, and add others in their place', () => {
    const text = `${JOB} (parallelism: 2, uid: "b", chaining: head)`;
    assert.equal(write(text, [onB({ uid: null }), onB({ chaining: null })]).text, `${JOB} (parallelism: 2)`);
    assert.equal(write(text, [onB({ parallelism: null, uid: null })]).text, `${JOB} (chaining: head)`);
    assert.equal(write(text, [onB({ parallelism: null, uid: null, chaining: null })]).text, JOB);
    assert.equal(write(`${JOB} (uid: "b")`, [onB({ uid: null, parallelism: 3 })]).text, `${JOB} (parallelism: 3)`);
  });

  it('leave one spelling of a key', () => {
    const [older, newer] = ['pipeline.operator-chaining', 'pipeline.operator-chaining.enabled'];
    const off = [setting(newer, 'false')];
    assert.equal(write(config(`${older}: true`), off).text, config(`${older}: false`));
    assert.equal(write(config(`${older}: true`, `${newer}: true`), off).text, config(`${newer}: false`));
    assert.equal(write(config(`${newer}: true`, `${newer}: true`), off).text, config(`${newer}: false`));
    // The cluster's newer name would beat the file's older one.
    const cluster = [{ key: newer, value: 'true' }];
    assert.equal(write(config(`${older}: true`), off, { cluster }).text, config(`${newer}: false`));
    assert.equal(write(config(), off, { version: '1.12' }).text, config(`${older}: false`));
  });

  it('keep nested YAML nested, and leave no empty key', () => {
    const text = config('a:', '  b:', '    c: 1', '    d: 2', '  e: 3');
    assert.equal(write(text, [setting('a.b.c', '5')]).text, text.replace('1', '5'));
    assert.equal(write(text, [setting('a.b.c', null), setting('a.b.d', null)]).text, config('a:', '  e: 3'));
    assert.equal(
      write(
        text,
        ['a.b.c', 'a.b.d', 'a.e'].map((key) => setting(key, null)),
      ).text,
      config(),
    );
  });

  it('rename every entry of a key, and keep its value as it is written', () => {
    const rename: Change[] = [{ type: 'renameSetting', key: 'a.b', to: 'c.b' }];
    assert.equal(write(config('a.b: "1"', 'a.b: [2]'), rename).text, config('c.b: "1"', 'c.b: [2]'));
    assert.equal(write(config('a:', '  b: "1"', '  e: 2'), rename).text, config('a:', '  e: 2', 'c.b: "1"'));
    assert.match(write(config('a:', '  b: 1', 'c.b: 2'), rename).reason ?? 'written', /without touching others/);
  });

  it('replace a map that is written one entry a key', () => {
    const [key, id] = ['pipeline.jobvertex-parallelism-overrides', 'a'.repeat(32)];
    assert.equal(write(config(`${key}:`, `  ${id}: 2`), [setting(key, `${id}:3`)]).text, config(`${key}: ${id}:3`));
  });

  it('quote only the values that YAML would misread', () => {
    for (const value of ['10 s', 'file:///tmp/a', '-1', '1.5gb'])
      assert.equal(write(config(), [setting('a', value)]).text, config(`a: ${value}`));
    for (const value of ['', 'a: b', 'a #b', '//a', '*a', '[a]', 'a,b', '}', '"', 'a\nb', ' a'])
      assert.equal(write(config(), [setting('a', value)]).text, config(`a: ${JSON.stringify(value)}`));
  });

  it('go through a constant only if nothing else uses it', () => {
    const text = `const n = 2\n${JOB} (parallelism: n)`;
    assert.equal(write(text, [onB({ parallelism: 3 })]).text, text.replace('2', '3'));
    const more = ' |> map c (parallelism: n)';
    assert.equal(write(text + more, [onB({ parallelism: 3 })]).text, `const n = 2\n${JOB} (parallelism: 3)${more}`);
  });
});

describe('a change that a file cannot take is refused with the reason', () => {
  const refuses = (text: string, change: Change, reason: RegExp, surroundings?: Surroundings) =>
    assert.match(write(text, [change], surroundings).reason ?? 'written', reason);

  it('where the value comes from outside the file', () => {
    const slots = { key: 'taskmanager.numberOfTaskSlots', value: '2' };
    refuses(JOB, setting(slots.key, '4'), /set by an override/, { overrides: [slots] });
    refuses(JOB, setting(slots.key, '4'), /set by the cluster's configuration/, { cluster: [slots] });
    refuses(JOB, { type: 'taskManagers', count: 3 }, /--task-managers/, { taskManagers: 2 });
    const cluster = [{ key: 'parallelism.default', value: '2' }];
    assert.equal(
      write(config(), [setting('parallelism.default', '4')], { cluster }).text,
      config('parallelism.default: 4'),
    );
  });
  it('although a what-if can still try that value', () => {
    const { job } = new SluiceSource(JOB, '', { overrides: [{ key: 'parallelism.default', value: '2' }] });
    assert.equal(applyChanges(job, [setting('parallelism.default', '4')]).config['parallelism.default'], 4);
  });
  it('where Flink would not accept it', () => {
    refuses('source b (socket) |> map c', onB({ parallelism: 2 }), /cannot run in parallel/);
    refuses(JOB, onB({ maxParallelism: 40_000 }), /at most 32,768/);
    refuses(JOB, setting('parallelism.default', 'many'), /parallelism\.default/);
    refuses('source a |> keyBy k |> reduce b', { type: 'removeExchange', call: 'k' }, /lose its key/);
    refuses(
      'source a |> keyBy |> map b',
      { type: 'addExchange', call: 'b', input: 0, partitioner: 'RESCALE' },
      /keyed stream/,
    );
  });
  it('where it would change more than it says', () => {
    refuses(config('a: &n 1', 'b: *n'), setting('a', '2'), /without touching others/);
    refuses('source a |> rescale r |> map b\nr |> map c', { type: 'removeExchange', call: 'r' }, /by its name/);
    refuses(`${JOB} (uid: /* why */ "b")`, onB({ uid: null }), /comment/);
  });
  it('where Java, or the real job, decides about time', () => {
    const idleness: Change = { type: 'idleness', call: 'b', seconds: 60 };
    const watermarks: Change = { type: 'watermarks', call: 'b', secondsBehind: 5 };
    refuses('source b (legacy: true) |> map c', idleness, /legacy source/);
    refuses(JOB, idleness, /makes no watermarks/);
    refuses('source a |> watermarks b `.assignTimestampsAndWatermarks(mine)`', idleness, /makes the call itself/);
    refuses('job "J" (imported: jar)\nsource b |> map c', idleness, /describes a real job/);
    refuses('source b (kafka, watermarks: `mine`) |> map c', watermarks, /in Java/);
    refuses('import my.Duration\nsource b (kafka) |> map c', watermarks, /another `Duration`/);
    refuses(
      'source a |> keyBy |> window b `.countWindow(3).sum(0)`',
      { type: 'processingTime', call: 'b' },
      /when it fires/,
    );
  });
  it('where its step is gone', () => refuses('source a |> map c', onB({ parallelism: 2 }), /no longer has that step/));
});
