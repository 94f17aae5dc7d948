/** Needs a JDK and Maven as well. */
import assert from 'node:assert/strict';
import { copyFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jarOf } from '../flink/jars.ts';
import { SECRET, startMockCluster, type MockCluster } from '../support/mockCluster.ts';
import { readFixture, tempFolder } from '../support/paths.ts';
import { VsCode } from './vscode.ts';

/** Its first argument names an operator, and it executes two jobs. */
const programOf = (suffix: string) => `var env = StreamExecutionEnvironment.getExecutionEnvironment();
  for (String job : new String[] {"first", "second"}) {
    env.fromSequence(1, 9).uid("numbers").map(n -> n).name(job + args[0] + "${suffix}").print();
    env.executeAsync(job);
  }`;

describe('"Open Graph" on real jobs', function () {
  // The first run fetches Flink.
  this.timeout(600_000);
  const folder = tempFolder({
    'my-plan.json': readFixture('plans', 'fraud-detection-2.2', 'rest-plan.json'),
    'job.sluice': 'source numbers (sequence, uid: "other") |> sink (print)\n',
  });
  const jar = join(folder, 'app.jar');
  let rebuilt: string;
  let cluster: MockCluster;
  let vscode: VsCode;
  before(async () => {
    cluster = await startMockCluster(['order-joins-2.2'], `Bearer ${SECRET}`);
    copyFileSync(await jarOf('2.2', programOf('Old')), jar);
    rebuilt = await jarOf('2.2', programOf('New'));
    vscode = await VsCode.launch({ folder });
    // The palette has Sluice's commands once VS Code knows its language.
    await vscode.page.locator('.sluice-lang-file-icon').waitFor();
  });
  after(async () => {
    cluster.stop();
    await vscode?.close();
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await vscode.screenshot(`failed ${this.currentTest.title}`);
  });

  const shows = (selector: string, hasText: string | RegExp) =>
    vscode.webview().locator(selector, { hasText }).first().waitFor();
  const inExplorer = (file: string) =>
    vscode.page.locator('.explorer-folders-view .monaco-list-row', { hasText: file });

  async function answerAboutJar(): Promise<void> {
    await vscode.answer('The main class', '');
    await vscode.answer("The program's arguments", 'Step');
    await vscode.page.getByPlaceholder("Which of the program's jobs?").waitFor({ timeout: 120_000 });
    await vscode.pick('second');
  }

  it('offers a cluster while no job is open, says when it read the job, and can cancel reading it again', async () => {
    await vscode.command('Sluice: Open Graph to the Side');
    await vscode.asked('A job on a cluster');
    await vscode.pick('A job on a cluster');
    await vscode.answer('Flink Cluster', `${cluster.url}/jobs/${cluster.jobIds[0]}`);
    await vscode.asked('asks for credentials');
    await vscode.pick('Bearer token');
    await vscode.answer("Token (Press 'Enter'", SECRET);
    await shows('.banner', /Read on .*\d/);
    await vscode.screenshot('graph-of-cluster');

    const progress = vscode.page.locator('.notification-list-item', { hasText: 'Loading' });
    await progress.waitFor({ state: 'detached' });
    cluster.answers[`/jobs/${cluster.jobIds[0]}`] = null;
    await vscode.webview().getByRole('button', { name: 'Load again' }).click();
    await progress.getByText('Cancel').click();
    await shows('.banner', 'out of date. Loading was cancelled');
    cluster.stop();
    await vscode.webview().getByRole('button', { name: 'Load again' }).click();
    await shows('.banner', `out of date. Cannot read from ${cluster.url}`);
    await vscode.screenshot('graph-of-lost-cluster');
  });

  it("opens a plan from the editor's title, and follows its file", async () => {
    await vscode.command('View: Focus First Editor Group');
    await vscode.open('my-plan.json');
    await vscode.page.locator('.editor-actions [aria-label^="Open Graph"]').click();
    await shows('.target', /rules/);
    writeFileSync(join(folder, 'my-plan.json'), readFixture('plans', 'order-joins-2.2', 'rest-plan.json'));
    await shows('.target', /shipments/);
  });

  it('opens a jar from the explorer, compares a file with it, and follows its rebuild and its deletion', async () => {
    await inExplorer('app.jar').click({ button: 'right' });
    await vscode.page.getByRole('menuitem', { name: 'Open Graph' }).click({ delay: 300 });
    await answerAboutJar();
    await shows('.target', 'secondStepOld');
    await vscode.screenshot('graph-of-jar');

    copyFileSync(rebuilt, jar);
    await shows('.banner', 'out of date');
    await vscode.screenshot('graph-of-rebuilt-jar');
    await shows('.target', 'secondStepNew');
    assert.deepEqual(readdirSync(folder).sort(), ['app.jar', 'job.sluice', 'my-plan.json']);

    await vscode.command('View: Focus First Editor Group');
    await vscode.open('job.sluice');
    await vscode.command('Sluice: Choose Savepoint Baseline');
    await vscode.asked('Savepoint Baseline');
    await vscode.pick('plan or jar');
    await vscode.answerWithFile('Choose a Baseline', jar);
    await answerAboutJar();
    await vscode.problem('restore-fails');
    rmSync(jar);
    await vscode.page
      .locator('.markers-panel .monaco-list-row', { hasText: 'restore-fails' })
      .waitFor({ state: 'detached' });
  });
});
