/** `check` and `plan` on jobs that have no text. Jars need a JVM, so test/flink has those. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Log, Result } from 'sarif';
import { checked } from '../../../server/export/reports/checked.ts';
import { checkReport, type CheckReportOptions } from '../../../server/export/reports/checkReport.ts';
import { planJson } from '../../../server/export/planJson.ts';
import { planText } from '../../../server/export/planText/planText.ts';
import { analyzeLoaded, kindOfFile } from '../../../server/sources/anySource.ts';
import { readPlan } from '../../../server/sources/plan/readPlan.ts';
import type { ImportedJob } from '../../../server/sources/real/importedJob.ts';
import type { TextOptions } from '../../../server/sources/sluice/analyzeText.ts';
import { sluice, TERMINAL } from '../../support/cli.ts';
import { SECRET, startMockCluster } from '../../support/mockCluster.ts';
import { readFixture, tempFolder } from '../../support/paths.ts';
import { recordedJar, recordedJobs } from '../../support/realJobs.ts';
import { sluice as sluiceAsync } from '../cluster/cli.ts';

const NAME = 'a <b> 100% [c]\x1b[2J';
const node = (id: number, type: string, parallelism: number, from?: string) => ({
  id,
  type,
  pact: from ? 'Operator' : 'Data Source',
  contents: type,
  parallelism,
  ...(from && { predecessors: [{ id: id - 1, ship_strategy: from, side: 'second' }] }),
});
/** 100 subtasks share 128 key groups unevenly, which is a finding about an operator. */
const PLAN = JSON.stringify({
  nodes: [node(1, 'Source: in', 2), node(2, NAME, 100, 'HASH'), node(3, 'Map', 100, 'FORWARD')],
});
const settings = (values: Record<string, string>) => Object.entries(values).map(([key, value]) => ({ key, value }));
const SHORT = settings({
  'pipeline.max-parallelism': '50',
  'taskmanager.memory.network.max': '64kb',
  'taskmanager.memory.network.min': '64kb',
});

const analysisOf = (real: ImportedJob, options: TextOptions = {}) => analyzeLoaded({ name: 'job', real }, options);
const textOf = (real: ImportedJob, options?: TextOptions, ids = false) =>
  planText(analysisOf(real, options), { name: 'job', ids, paint: TERMINAL.paint });

describe('a finding without text', () => {
  const report = (format: CheckReportOptions['format'], name = 'plan.json', overrides = SHORT) => {
    const file = checked(
      { name, isCluster: name.includes('//'), real: readPlan(PLAN) },
      { overrides, taskManagers: 200 },
    );
    return checkReport([file], { ...TERMINAL, format }).text;
  };
  const shown = 'a <b> 100% [c] [2J';

  it('names its operator and task, its setting or the job in text', () => {
    const text = report('text');
    assert.match(
      text,
      /^plan\.json error parallelism-above-max: .*\n {2}at operator `a <b> 100% \[c\] \[2J` in task 2, `a <b>.* -> Map`$/m,
    );
    assert.match(text, /^plan\.json warning not-enough-network-buffers: .*\n {2}at the job$/m);
    assert.equal(text.match(/Unknown from this source/g)?.length, 1);
    const overrides = settings({ 'parallelism.default': 'many' });
    assert.match(report('text', 'p', overrides), /error invalid-config: .*\n {2}at the setting `parallelism\.default`/);
  });

  it('has names and no line in JSON', () => {
    const { diagnostics, jobs } = JSON.parse(report('json'));
    const { message, related, taskId, ...rest } = diagnostics.find(
      ({ code }: { code: string }) => code === 'parallelism-above-max',
    );
    assert.deepEqual(rest, {
      file: 'plan.json',
      code: 'parallelism-above-max',
      severity: 'error',
      subject: 'operator',
      operator: NAME,
      task: `${NAME} -> Map`,
      taskNumber: 2,
    });
    assert.deepEqual([jobs[0].verdict, jobs[0].assumed[0].about], ['fails', 'version']);
  });

  it('has logical locations and no region in SARIF', () => {
    const resultOf = (name?: string) =>
      (JSON.parse(report('sarif', name)) as Log).runs[0]!.results!.find(
        ({ ruleId }) => ruleId === 'parallelism-above-max',
      ) as Result;
    const [{ physicalLocation, logicalLocations } = {}] = resultOf().locations!;
    assert.deepEqual(Object.keys(physicalLocation!), ['artifactLocation']);
    assert.deepEqual(
      logicalLocations!.map(({ kind, name }) => [kind, name]),
      [
        ['operator', NAME],
        ['task', `${NAME} -> Map`],
      ],
    );
    const [ofCluster] = resultOf('http://[::1]:8081/a b').locations!;
    assert.deepEqual(ofCluster!.physicalLocation, { artifactLocation: { uri: 'http://[::1]:8081/a%20b' } });
  });

  it('is an annotation of the whole file for GitHub, or of no file for a cluster', () => {
    const start = `title=parallelism-above-max::Operator \`${shown.replace('%', '%25')}\` in task 2`;
    assert.ok(report('github').includes(`::error file=plan.json,${start}`), report('github'));
    assert.ok(report('github', 'http://localhost:8081').includes(`::error ${start}`));
  });

  it('finds the task of every operator, exchange and side output of the recorded jobs', () => {
    const overrides = settings({ 'pipeline.max-parallelism': '3', 'execution.checkpointing.interval': '10s' });
    const named = recordedJobs().flatMap(({ path, read }) => {
      const analysis = analysisOf(read(), { overrides });
      const subjects = planJson(analysis).diagnostics.map((found) => 'subject' in found && found.subject);
      assert.deepEqual(
        subjects,
        analysis.findings.map(({ subject }) => subject?.type),
        path,
      );
      return subjects;
    });
    assert.ok(named.filter((subject) => subject === 'operator').length > 20);
  });
});

describe('the plan of a real job', () => {
  it('marks what is assumed, until it is stated', () => {
    const jar = recordedJar('one-input-2.2');
    Object.assign(jar, { config: {}, tasks: undefined });
    for (const operator of jar.operators) operator.parallelism = undefined;
    assert.match(textOf(jar), /A parallelism of 1 is assumed[^]*^ {2}1 +1 \(assumed\) +128 [^]*× 1 slot \(assumed\)/m);
    const json = planJson(analysisOf(jar));
    assert.ok('tasks' in json);
    assert.deepEqual(
      [json.assumed?.map(({ about }) => about), json.tasks?.[0]?.assumed],
      [['parallelism', 'slotsPerTaskManager'], ['parallelism']],
    );
    const overrides = settings({ 'parallelism.default': '2', 'taskmanager.numberOfTaskSlots': '2' });
    assert.doesNotMatch(textOf(jar, { overrides, taskManagers: 1 }), /assumed/);
  });

  it('lists the ids that are known, and says where they are not', () => {
    const answer = readFixture('plans', 'branches-1.13', 'rest-plan.json');
    const text = textOf(readPlan(answer), {}, true);
    for (const { id } of JSON.parse(answer).plan.nodes) assert.ok(text.includes(id), id);
    assert.match(text, /id unknown +Sink: copy/);
    assert.match(textOf(readPlan(PLAN), {}, true), /^Tasks {2}all ids are unknown/m);
    assert.doesNotMatch(textOf(readPlan(PLAN), {}, true) + textOf(readPlan(answer)), /[\da-f]{32}/);
  });
});

describe('the kind of a file', () =>
  it('is told by its name, else by its text', () => {
    const cases = [
      ['a.sluice', PLAN, 'sluice'],
      ['a.json', 'source a', 'plan'],
      ['out.log', `12:00 INFO\n${PLAN}`, 'plan'],
      ['/dev/fd/63', 'source a', 'sluice'],
      ['job.txt', 'union(source (kafka), source b)', 'sluice'],
      ['job.txt', 'sorce a |> map', 'sluice'],
      ['Job.java', 'var s = env.fromSource(source, none);\nsource = null;', 'neither'],
      ['config.yaml', 'source: a', 'neither'],
    ] as const;
    for (const [name, text, kind] of cases) assert.equal(kindOfFile(name, text), kind, `${name}: ${text}`);
  }));

describe('sluice check and plan', () => {
  const cwd = tempFolder({
    'jobs/plan.json': PLAN,
    'jobs/a.sluice': 'source a |> map b',
    '-dash.sluice': 'source a |> map b',
    'pom.xml': '<project/>',
    'app.zip': 'PK\x03\x04',
    'loaded.cjs': `process.on('exit', () => require('fs').writeFileSync('loaded.json', JSON.stringify(Object.keys(require.cache))));`,
  });
  const run = (args: string, input?: string) => sluice(args.split(' '), { cwd, input });

  it('take a plan from a file or standard input, on the cluster that --task-managers states', () => {
    const fits = run('plan jobs/plan.json --task-managers 25 --set taskmanager.numberOfTaskSlots=4');
    assert.match(fits.stdout, /^Fits 25 TaskManagers with 4 slots each, unless it has slot sharing groups/m);
    assert.match(fits.stdout, /Task 2 \(`.*`\) sets the 100 slots of group `default`\./);
    const short = run('plan - --format json --task-managers 24 --set taskmanager.numberOfTaskSlots=4', PLAN);
    assert.deepEqual([fits.status, short.status, JSON.parse(short.stdout).feasibility.verdict], [0, 1, 'fails']);
  });

  it('do not fail a real job for slots per TaskManager that nobody has stated', () => {
    const { status, stdout } = run('plan jobs/plan.json --task-managers 24');
    assert.match(stdout.replace(/\s+/g, ' '), /It will fail unless each TaskManager has at least 5 slots\./);
    assert.equal(status, 0);
  });

  it('take only .sluice files from a folder, and sources of several kinds at once', () => {
    const { jobs } = JSON.parse(run('check --format json jobs jobs/plan.json -- -dash.sluice').stdout);
    assert.deepEqual(
      jobs.map(({ file }: { file: string }) => file),
      [join('jobs', 'a.sluice'), 'jobs/plan.json', '-dash.sluice'],
    );
  });

  it('name the cause for a file that is no job', () => {
    const { status, stderr } = run('check pom.xml app.zip localhost:8081');
    assert.equal(status, 2);
    assert.match(
      stderr,
      /pom\.xml: it is not a \.sluice file, a plan or a jar.*\n.*app\.zip: it is an archive.*\n.*starts with http/,
    );
  });

  it('refuse flags and arguments that no source has a use for', () => {
    for (const [args, message] of [
      ['check jobs/plan.json -- --topic x', /--topic would be for a jar's program/],
      ['plan jobs --job x', /--job is for a cluster's URL or a jar/],
      ['plan jobs --task-managers 0', /whole number from 1 to 100,000/],
    ] as const) {
      const { status, stdout, stderr } = run(args);
      assert.deepEqual([status, stdout], [2, '']);
      assert.match(stderr, message);
    }
  });

  it("take a cluster's job, and show its address without secrets", async () => {
    const cluster = await startMockCluster(['order-joins-2.2', 'fraud-detection-2.2']);
    try {
      const url = `${cluster.url.replace('//', `//me:${SECRET}@`)}/?token=${SECRET}`;
      const flags = [url, '--job', 'order-joins', '--task-managers', '1', '--set', 'taskmanager.numberOfTaskSlots=1'];
      const commands = [['plan'], ['check', '--format', 'sarif'], ['plan', '--format', 'html']];
      for (const command of commands) {
        const { status, stdout, stderr } = await sluiceAsync([...command, ...flags]);
        assert.equal(status, 1, stderr);
        assert.ok(stdout.includes(cluster.url) && !(stdout + stderr).includes(SECRET), command.join(' '));
      }
    } finally {
      cluster.stop();
    }
  });

  it('load no code for jars or clusters to check a .sluice file', () => {
    const loads = (source: string) => {
      sluice(['check', source], { cwd, env: { NODE_OPTIONS: '--require ./loaded.cjs' } });
      const files = JSON.parse(readFileSync(join(cwd, 'loaded.json'), 'utf8')) as string[];
      const code = files.map((file) => readFileSync(file, 'utf8')).join();
      return ['process.env.JAVA_HOME', '/jobs/overview'].filter((mark) => code.includes(mark));
    };
    assert.deepEqual(
      [loads('jobs/a.sluice'), loads('missing.jar')[0], loads('http://')],
      [[], 'process.env.JAVA_HOME', ['/jobs/overview']],
    );
  });
});
