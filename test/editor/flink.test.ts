/** Needs a JDK and Maven as well. */
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startCluster } from '../flink/cluster.ts';
import { ROOT, tempFolder } from '../support/paths.ts';
import { VsCode } from './vscode.ts';

const ticking = (body: string) =>
  `source (sequence, from: 1, to: 1_000_000)\n  |> map \`${body}\`\n  |> sink (print)\n`;

describe('Flink in VS Code', function () {
  // The first run fetches Flink.
  this.timeout(600_000);
  let vscode: VsCode;
  const shown = async (selector: string, hasText: string | RegExp) => {
    const found = vscode.page.locator(`${selector}:visible`, { hasText }).first();
    await found.waitFor({ timeout: 500_000 });
    return found;
  };
  const inTerminal = (text: string | RegExp) => shown('.xterm-rows', text);
  const notified = (text: string | RegExp) => shown('.notification-list-item-message', text);

  const folder = tempFolder({
    'ticks.sluice': ticking('n -> { Thread.sleep(300); return "tick " + n; }'),
    'Notes.java': 'class Notes {}\n',
    'broken.sluice': ticking('n -> n.lenght()'),
  });
  cpSync(join(ROOT, 'examples'), folder, { recursive: true });

  describe('in a trusted workspace', () => {
    before(async () => {
      const settings = { 'terminal.integrated.gpuAcceleration': 'off', 'files.autoSave': 'off' };
      vscode = await VsCode.launch({ folder, file: 'sales-report.sluice', settings });
    });
    after(() => vscode?.close());

    it('runs a job from its CodeLens', async () => {
      await (await shown('.codelens-decoration a', 'Run')).click();
      await inTerminal(/1\.\ssouth:\s2\sorders.*The\sjob\sfinished/);
      await vscode.screenshot('run');
    });

    it('verifies it', async () => {
      await vscode.command('Sluice: Verify with Flink');
      await notified(/Flink 2\.2\.\d+ agrees: 3 tasks/);
    });

    it('takes unsaved Java as the editor shows it, and saves nothing', async () => {
      const onDisk = () => ['sales/Ranking.java', 'Notes.java'].map((name) => readFileSync(join(folder, name), 'utf8'));
      const before = onDisk();
      for (const name of ['Ranking.java', 'Notes.java']) {
        await vscode.open(name);
        await vscode.goTo(1, 1);
        await vscode.page.keyboard.insertText('/* unsaved */');
        await shown('.tab.active.dirty', name);
      }
      await vscode.open('sales-report.sluice');
      await vscode.command('Sluice: Export as Maven Project');
      await shown('.quick-input-title', 'Export as Maven Project');
      await vscode.page.locator('.quick-input-box input.input').fill('unsaved');
      await vscode.page.keyboard.press('Enter');
      await notified('Exported to unsaved');
      assert.match(readFileSync(join(folder, 'unsaved/src/main/java/sales/Ranking.java'), 'utf8'), /^\/\* unsaved/);
      assert.deepEqual(onDisk(), before);
    });

    it('exports it', async () => {
      await vscode.open('sales-report.sluice');
      await vscode.command('Sluice: Export as Maven Project');
      await shown('.quick-input-title', 'Export as Maven Project');
      await vscode.page.keyboard.press('Enter');
      await shown('.tab.active', 'SalesReportJob.java');
      await notified('Exported to sales-report');
      assert.ok(existsSync(join(folder, 'sales-report', 'src', 'main', 'java', 'sales', 'Ranking.java')));
      await vscode.screenshot('export');
    });

    it('shows a compiler error at its line', async () => {
      await vscode.open('broken.sluice');
      await vscode.command('Sluice: Run on Flink');
      await notified("The job's Java has 1 error.");
      assert.match(await vscode.problem('lenght'), /Cannot find symbol.* at line 2 and character 17/s);
      await vscode.screenshot('java-error');
    });

    it('streams output until the job is stopped', async () => {
      await vscode.open('ticks.sluice');
      await vscode.command('Sluice: Run on Flink');
      await inTerminal(/tick\s3/);
      await vscode.screenshot('running');
      await (await shown('.statusbar-item', 'ticks.sluice')).click();
      await inTerminal(/The\sjob\swas\scancelled/);
    });

    it('submits to a cluster', async () => {
      const cluster = await startCluster({ version: '2.2' });
      try {
        await vscode.command('Sluice: Submit to a Cluster');
        await shown('.quick-input-title', 'Flink Cluster');
        await vscode.page.locator('.quick-input-box input.input').fill(cluster.url);
        await vscode.page.keyboard.press('Enter');
        const [id] = /[\da-f]{32}/.exec(await (await notified('Submitted as job')).innerText())!;
        assert.equal(((await cluster.rest.get(`/jobs/${id}`)) as { name: string }).name, 'ticks');
      } finally {
        await cluster.stop();
      }
    });
  });

  it('runs nothing in an untrusted workspace', async () => {
    vscode = await VsCode.launch({ folder, file: 'ticks.sluice', untrusted: true });
    try {
      await (await shown('.codelens-decoration a', 'Run')).click();
      await notified('needs a trusted one');
      assert.equal(await vscode.page.locator('.xterm-rows').count(), 0);
    } finally {
      await vscode.close();
    }
  });
});
