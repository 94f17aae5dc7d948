import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { planOf } from '../../support/check.ts';
import { sluice } from '../../support/cli.ts';
import { CLI, fixture, readFixture, tempFolder } from '../../support/paths.ts';

const PLAN = fixture('plans', 'fraud-detection-2.2', 'rest-job.json');
const CLUSTER = `taskmanager.numberOfTaskSlots: 3
parallelism.default: 9
pipeline.max-parallelism: 720
pipeline.operator-chaining.enabled: false
s3.secret-key: hunter2
`;
const job = (name: string) => fixture('savepoints', `${name}.sluice`);

function diff(...args: string[]): [number | null, string] {
  const { status, stdout } = sluice(['diff', '--format', 'json', ...args]);
  return [status, (JSON.parse(stdout) as { restore: string }).restore];
}

describe('sluice import', () => {
  it('reads a file or standard input, and never overwrites', () => {
    const out = join(tempFolder(), 'job.sluice');
    assert.equal(sluice(['import', PLAN, '--out', out]).status, 0);
    assert.equal(sluice(['import', '-'], { input: readFileSync(PLAN, 'utf8') }).stdout, readFileSync(out, 'utf8'));
    assert.match(sluice(['import', PLAN, '--out', out]).stderr, /already exists/);
  });

  it('leaves nothing behind when it cannot write', function () {
    if (process.platform === 'win32') this.skip();
    const cwd = tempFolder();
    const limited = [
      '-c',
      'ulimit -f 0; exec "$@"',
      'sh',
      process.execPath,
      CLI,
      'import',
      PLAN,
      '--out',
      'job.sluice',
    ];
    assert.equal(spawnSync('sh', limited, { cwd }).status, 2);
    assert.deepEqual(readdirSync(cwd), []);
  });

  it("takes from a cluster's file what only a cluster reads, lets --set win, and writes no secret", () => {
    const cwd = tempFolder({ 'config.yaml': CLUSTER });
    const configOf = (...set: string[]) => {
      const { stdout } = sluice(
        ['import', PLAN, '--config', 'config.yaml', ...set.flatMap((pair) => ['--set', pair])],
        { cwd },
      );
      assert.doesNotMatch(stdout, /hunter2/);
      return planOf(stdout).job.config;
    };
    assert.deepEqual(configOf(), {
      ...planOf(sluice(['import', PLAN]).stdout).job.config,
      'taskmanager.numberOfTaskSlots': 3,
    });
    assert.equal(
      configOf('taskmanager.numberOfTaskSlots=5', 's3.secret-key=hunter2')['taskmanager.numberOfTaskSlots'],
      5,
    );
  });

  it('exits with 2 and one line for what is no plan', () => {
    const { status, stdout, stderr } = sluice(['import', job('uids')]);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /^sluice: cannot import .*uids.sluice. It holds no Flink plan.*\n$/);
  });
});

describe('sluice diff', () => {
  it('exits with 1 when the restore fails or loses state', () => {
    assert.deepEqual(diff(job('uids'), job('uids--add-upstream')), [0, 'ok']);
    assert.deepEqual(diff(job('uids'), job('uids--change-uid')), [1, 'fails']);
    assert.deepEqual(diff(job('uids'), job('uids--remove-stateful-ignore-unclaimed')), [1, 'fails']);
  });

  it('lets unknown pass, unless it is strict', () => {
    const other = fixture('plans', 'fraud-detection-1.20', 'rest-job.json');
    assert.deepEqual(diff(other, PLAN), [0, 'unknown']);
    assert.deepEqual(diff(other, PLAN, '--strict'), [1, 'unknown']);
  });

  it('applies --set to the new job and --set-old to the old one', () => {
    const args = [job('uids'), job('uids'), '--set', 'pipeline.max-parallelism=720'];
    assert.deepEqual(diff(...args), [1, 'fails']);
    assert.deepEqual(diff(...args, '--set-old', 'pipeline.max-parallelism=720'), [0, 'ok']);
  });

  it("lets a job's own settings win over the cluster's file, and leaves a plan as it is", () => {
    const withLimit = (limit: string) =>
      `config { ${limit} }\nsource a (uid: "a") |> keyBy(k) |> reduce r (uid: "r") |> sink (discard)`;
    const folder = tempFolder({
      'config.yaml': CLUSTER,
      'own.sluice': withLimit('pipeline.max-parallelism: 64'),
      'none.sluice': withLimit(''),
      'imported.sluice': sluice(['import', PLAN]).stdout,
    });
    const [config, own, none, imported] = ['config.yaml', 'own.sluice', 'none.sluice', 'imported.sluice'].map((name) =>
      join(folder, name),
    ) as [string, string, string, string];
    assert.deepEqual(diff(own, none), [0, 'ok']);
    assert.deepEqual(diff(own, none, '--config', config), [1, 'fails']);
    assert.deepEqual(diff(own, none, '--config', config, '--set', 'pipeline.max-parallelism=64'), [0, 'ok']);
    assert.deepEqual(diff(PLAN, imported, '--config', config), [0, 'ok']);
  });

  it('compares the classes beside two files', () => {
    const beside = (field: string) =>
      join(
        tempFolder({
          'job.sluice':
            'source a (sequence, uid: "a") |> keyBy(k) |> process p (uid: "p") `new Count()` |> sink (discard)',
          'Count.java': `public class Count { ${field} total; }`,
        }),
        'job.sluice',
      );
    assert.deepEqual(diff(beside('int'), beside('int')), [0, 'ok']);
    assert.deepEqual(diff(beside('int'), beside('long')), [0, 'unknown']);
  });

  it('gives no verdict for a file with errors', () => {
    const cwd = tempFolder({ 'new.sluice': readFixture('savepoints', 'uids.sluice').replace('reduce', 'redcue') });
    assert.deepEqual(diff(job('uids'), join(cwd, 'new.sluice')), [1, 'unknown']);
    assert.match(sluice(['diff', job('uids'), 'new.sluice'], { cwd }).stdout, /^new.sluice:\d+:\d+ error unknown-step/);
  });

  it('prints the changes, the cause and the way out', () => {
    const { stdout } = sluice(['diff', job('no-uids'), job('no-uids--parallelism-breaks-chain')]);
    assert.match(stdout, /tasks 2 → 3/);
    assert.match(
      stdout,
      /~ total +restore fails +new id\n +Changing `parse`'s parallelism unchained it.*\n +Keep the old id with `uidHash: "90bea66d/,
    );
  });

  it('gives the line that rescales the real job', () => {
    const input = sluice(['import', PLAN]).stdout.replaceAll('parallelism: 4', 'parallelism: 6');
    const { status, stdout } = sluice(['diff', PLAN, '-'], { input });
    assert.equal(status, 0);
    assert.match(stdout, /^pipeline.jobvertex-parallelism-overrides: 31c3b4d753c4b4cad412e2e4fa94f72f:6$/m);
  });
});
