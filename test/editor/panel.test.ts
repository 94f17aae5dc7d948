import assert from 'node:assert/strict';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { readFixture, tempFolder } from '../support/paths.ts';
import { VsCode } from './vscode.ts';

describe('the panel in VS Code', () => {
  const named = (name: string) => readFixture('corpus', 'named', `${name}.sluice`);
  const folder = tempFolder({
    'words.sluice': named('socket-word-count'),
    'stages.sluice': named('batch-stages'),
    'unnamed.sluice': 'source a (kafka)\n  |> map\n  |> sink b (print)\n',
    'long.sluice': readFixture('corpus', 'large', 'long.sluice'),
    'rest-plan.json': readFixture('plans', 'fraud-detection-2.2', 'rest-plan.json'),
  });
  let vscode: VsCode;
  const panel = () => vscode.webview();
  const shows = (selector: string, hasText: string | RegExp) =>
    panel().locator(selector, { hasText }).first().waitFor();
  const target = (label: string | RegExp) => panel().locator('.target', { hasText: label }).first();
  const tab = (name: string) => panel().getByRole('tab', { name }).click();
  const cursorIsOn = (line: number) => vscode.page.locator('.active-line-number', { hasText: `${line}` }).waitFor();
  const camera = () => panel().locator('.camera').getAttribute('transform');
  const type = async (line: number, column: number, text: string) => {
    await vscode.command('View: Focus First Editor Group');
    await vscode.goTo(line, column);
    await vscode.page.keyboard.insertText(text);
  };
  const field = (name: string) => panel().getByRole('textbox', { name });
  const undoesTheFile = async () => {
    await vscode.page.keyboard.press('Control+z');
    await shows('.totals', /^4 tasks6 subtasks/);
    await vscode.page.locator('.tab.dirty').waitFor({ state: 'detached' });
  };
  const revert = async () => {
    await vscode.command('View: Focus First Editor Group');
    await vscode.command('File: Revert File');
  };

  before(async () => {
    vscode = await VsCode.launch({
      folder,
      file: 'words.sluice',
      settings: { 'workbench.activityBar.location': 'hidden' },
    });
    await vscode.page.locator('.squiggly-warning').waitFor({ state: 'attached' });
    await vscode.command('View: Close Primary Side Bar');
  });
  afterEach(async function () {
    if (this.currentTest?.state === 'failed') await vscode.screenshot(`failed ${this.currentTest.title.slice(0, 30)}`);
  });
  after(() => vscode?.close());

  it('opens beside the editor with Ctrl+K V', async () => {
    await vscode.goTo(1, 1);
    await vscode.page.keyboard.press('Control+k');
    await vscode.page.keyboard.press('v');
    await shows('.totals', '4 tasks6 subtasks2 slots1 region');
    assert.equal(await panel().locator('.task').count(), 4);
    await shows('.edge-label', 'REBALANCEparallelism 2 → 1');
  });

  it('follows the cursor, and leads back to the source', async () => {
    await vscode.goTo(10, 15);
    await shows('.details h2', 'nonEmpty');
    await target(/^total$/).click();
    await cursorIsOn(13);
    await target('Task 2').click();
    await cursorIsOn(9);
    await shows('.details h2', 'split -> nonEmpty -> toPair');
  });

  it('works from the keyboard', async () => {
    await panel().getByRole('application').press('ArrowDown');
    await shows('.details h2', /^split$/);
    await panel().getByRole('application').press('Enter');
    await vscode.page.locator('.editor-instance .monaco-editor.focused').waitFor();
  });

  it('redraws as you type, and a half-typed line blanks nothing', async () => {
    await type(11, 16, ' |> rebalance |> map extra');
    await shows('.totals', '5 tasks');
    await revert();
    await type(11, 16, ' |> ');
    await shows('.verdict', 'has errors');
    await target(/^total$/).waitFor();
    await revert();
    await shows('.verdict', 'Needs 2 TaskManagers');
  });

  it('tries settings, and applies them as one edit that Undo takes back', async () => {
    await panel().getByText('What if').click();
    await panel().getByRole('textbox', { name: 'Default parallelism' }).fill('5');
    await panel().getByRole('textbox', { name: 'TaskManagers' }).fill('3');
    await shows('.totals', '6 → 12 subtasks');
    await shows('.verdict', '2 slots missing');
    await panel().getByRole('combobox', { name: 'Load balance' }).click();
    await panel().getByRole('option', { name: 'TASKS' }).click();
    await shows('.what-if', 'Trying 3 changes');
    await shows('.details .entry', /5 slots/);
    await panel().getByText('Apply to file').dblclick();
    for (const written of [/default:.5/, /taskManagers:.3/, /mode:.TASKS/]) await vscode.line(written);
    await shows('.totals', /^4 tasks12 subtasks/);
    await shows('.what-if', 'Written to the file');
    for (const errors of [vscode.page.locator('.notification-toast .codicon-error'), panel().getByRole('alert')])
      assert.equal(await errors.count(), 0);
    await undoesTheFile();
  });

  it('gives Ctrl+Z after Apply to the file, also from a field of the panel', async () => {
    await field('Default parallelism').fill('5');
    await panel().getByText('Apply to file').click();
    await shows('.totals', /^4 tasks12 subtasks/);
    await vscode.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    await field('Default parallelism').click();
    await undoesTheFile();
    assert.equal(await panel().locator('.changes').count(), 0);
  });

  it('drops the what-if of a step that an edit makes ambiguous, and keeps that of another file', async () => {
    await target(/^nonEmpty$/).click();
    await field('Slots in each').fill('2');
    await panel().getByRole('button', { name: 'Zoom in' }).click();
    const zoomed = await camera();
    await vscode.command('View: Focus First Editor Group');
    await vscode.open('unnamed.sluice');
    await shows('h1', 'unnamed.sluice');
    await panel().getByText('What if').click();
    await target(/^map$/).click();
    await field('Parallelism of map').fill('4');
    await shows('.changes', 'parallelism 4 for map');
    await type(1, 17, ' |> map');
    await shows('.what-if', 'No longer tried: parallelism 4');
    await shows('.totals', /^1 task1 subtask/);
    await revert();
    await vscode.open('words.sluice');
    await shows('.changes', 'taskmanager.numberOfTaskSlots: 2');
    await shows('.details h2', /^nonEmpty$/);
    assert.equal(await camera(), zoomed);
    await panel().getByText('What if').click();
  });

  it('says that its file is gone, and draws it again when it is back', async () => {
    await vscode.command('View: Focus First Editor Group');
    await vscode.open('unnamed.sluice');
    await shows('h1', 'unnamed.sluice');
    await target(/^map$/).waitFor();
    renameSync(join(folder, 'unnamed.sluice'), join(folder, 'unnamed.old'));
    await shows('.empty', 'deleted');
    renameSync(join(folder, 'unnamed.old'), join(folder, 'unnamed.sluice'));
    await target(/^map$/).waitFor();
    await vscode.open('words.sluice');
    await target(/^total$/).waitFor();
  });

  it('exports SVG and Mermaid', async () => {
    for (const [format, name, content] of [
      ['SVG', 'words.svg', /^<svg.*nonEmpty/s],
      ['Mermaid', 'words.mmd', /^flowchart TD.*nonEmpty/s],
    ] as const) {
      await vscode.command(`Export Graph as ${format}`);
      await vscode.page.locator('.quick-input-title', { hasText: format }).waitFor();
      await vscode.page.locator('.quick-input-list .monaco-list-row', { hasText: '..' }).waitFor();
      await vscode.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
      await vscode.page.locator('.notification-toast', { hasText: `Saved the graph as ${format}` }).waitFor();
      assert.match(readFileSync(join(folder, name), 'utf8'), content);
    }
    await vscode.command('Notifications: Clear All Notifications');
  });

  it('recovers after the server crashes', async () => {
    process.kill(vscode.serverPid(), 'SIGKILL');
    await type(11, 16, ' |> map afterCrash');
    await target('afterCrash').waitFor();
    await panel().getByRole('alert').waitFor({ state: 'detached' });
    await revert();
  });

  it('follows the active job, and shows its regions in order', async () => {
    await vscode.open('stages.sluice');
    await shows('h1', 'stages.sluice');
    await tab('Schedule');
    await shows('.headline', 'takes 1 min 42 s');
    const rows = await panel().locator('.region text:nth-of-type(2)').allTextContents();
    assert.deepEqual([...new Set(rows)], ['orders', 'customers', 'join', 'revenue', 'report: Committer']);
    await panel().getByRole('button', { name: 'Next event' }).click();
    await shows('.headline', 'SCHEDULED');
    await panel().getByRole('button', { name: 'Play' }).click();
    await shows('.state', 'RUNNING');
  });

  it('shows slots, and what a failure restarts', async () => {
    await tab('Slots');
    await target(/^TaskManager 1/).click();
    await tab('Failover');
    await shows('.headline', 'If TaskManager 1 fails');
    await target('join#2').click();
    await shows('.headline', /If join#2 fails at .* 1 of 12 subtasks/);
  });

  it('draws only what is in sight of a long job, and finds an operator in it', async () => {
    await vscode.command('View: Focus First Editor Group');
    await vscode.open('long.sluice');
    await shows('.totals', '400 tasks');
    await tab('Graph');
    await vscode.page.keyboard.press('Control+f');
    await vscode.page.keyboard.insertText('m1234');
    await panel().locator('.ring').waitFor();
    await target(/^m1234$/).click();
    assert.ok((await panel().locator('.task').count()) < 40);
  });

  it('pans and zooms, and keeps that, the tab and the selection across a reload', async () => {
    await panel().getByRole('radio', { name: 'Operators' }).click();
    await panel().locator('.operator').first().waitFor();
    const seen = new Set([await camera()]);
    await panel().getByRole('application').hover();
    await vscode.page.mouse.down();
    await vscode.page.mouse.move(900, 300, { steps: 3 });
    await vscode.page.mouse.up();
    seen.add(await camera());
    await panel().getByRole('button', { name: 'Zoom in' }).click();
    const last = await camera();
    assert.equal(seen.add(last).size, 3);

    // The panel hands over its state once the camera has settled.
    await vscode.page.waitForTimeout(1000);
    await Promise.all([vscode.page.waitForEvent('load'), vscode.command('Developer: Reload Window')]);
    await shows('.details h2', 'm1234');
    await panel().locator('.operator').first().waitFor();
    assert.equal(await camera(), last);
  });

  it('is still the only one after a reload while it is hidden', async () => {
    const tabs = vscode.page.locator('.tab', { hasText: 'Graph:' });
    await tabs.click();
    await vscode.open('long.sluice');
    await vscode.page.locator('.editor-group-container.active .tab', { hasText: 'Graph:' }).waitFor();
    await Promise.all([vscode.page.waitForEvent('load'), vscode.command('Developer: Reload Window')]);
    await vscode.page.locator('.statusbar-item', { hasText: '400 tasks' }).waitFor();
    await vscode.command('Open Graph to the Side');
    await shows('.details h2', 'm1234');
    assert.equal(await tabs.count(), 1);
  });

  it('opens straight on a plan file, and says what that lacks', async () => {
    await vscode.command('View: Focus First Editor Group');
    await vscode.open('rest-plan.json');
    await vscode.command('Open Graph to the Side');
    await shows('.note', 'A REST plan has no slot sharing groups');
    await panel().locator('.operator').first().waitFor();
    await panel().getByText('What if').click();
    await field('Slots in each').fill('4');
    await panel().getByText('How to apply').click();
    await shows('.what-if .note', 'taskmanager.numberOfTaskSlots');
  });

  it('never breaks its content security policy', () => {
    assert.deepEqual(
      vscode.errors.filter((error) => /Content Security Policy|panel\.js|NaN/.test(error)),
      [],
    );
  });
});
