import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { sluice } from '../support/cli.ts';
import { tempFolder } from '../support/paths.ts';
import { launchChromium } from './vscode.ts';

describe("the command line's drawings in a browser", () => {
  const NAME = '</script><b>&amp;';
  const folder = tempFolder({
    'job.sluice': `job "${NAME}"\nsource a (kafka, label: "${NAME}") |> keyBy(k) |> sink b (print, parallelism: 2)`,
    'small.sluice': `job "j" (taskManagers: 2)
config { cluster.evenly-spread-out-slots: true }
source a (kafka)${' |> rebalance |> map'.repeat(60)} |> sink end (print, parallelism: 2)`,
  });
  let browser: Browser;
  before(async () => (browser = await launchChromium()));
  after(() => browser?.close());

  async function open(format: string, flags: string[] = [], file = 'job.sluice') {
    const path = join(folder, `job.${format}`);
    writeFileSync(path, sluice(['plan', '--format', format, ...flags, file], { cwd: folder }).stdout);
    const page = await browser.newPage();
    const complaints: string[] = [];
    page.on('console', (message) => complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(String(error)));
    page.on('request', (request) => request.url() !== pathToFileURL(path).href && complaints.push(request.url()));
    await page.goto(pathToFileURL(path).href);
    return { page, complaints };
  }

  it('HTML is the whole panel in one file, and names stay text', async () => {
    const { page, complaints } = await open('html', ['--fail', 'b#1']);
    assert.equal(await page.locator('h1').textContent(), NAME);
    await page.locator('.headline', { hasText: 'If b#1 fails' }).waitFor();
    await page.getByText('What if').click();
    await page.getByRole('textbox', { name: 'Parallelism of task 2' }).fill('6');
    await page.locator('.totals', { hasText: '3 → 7 subtasks' }).waitFor();
    assert.equal(await page.getByText('Apply to file').count(), 0);
    await page.getByRole('tab', { name: 'Slots' }).click();
    await page.locator('.task-manager', { hasText: 'TaskManager 5' }).waitFor();
    assert.deepEqual(complaints, []);
  });

  describe('at 360 by 620 pixels', () => {
    let page: Page;
    const field = (name: string) => page.getByRole('textbox', { name });
    const shows = (selector: string, hasText: string | RegExp) => page.locator(selector, { hasText }).first().waitFor();
    const changes = () => page.locator('.changes li').allTextContents();
    before(async () => {
      ({ page } = await open('html', [], 'small.sluice'));
      await page.setViewportSize({ width: 360, height: 620 });
    });
    beforeEach(() => page.reload());

    it('a what-if leaves room for the picture, and keeps the findings', async () => {
      await page.getByText('What if').click();
      await field('TaskManagers').fill('');
      await shows('.verdict', 'Needs 2 TaskManagers');
      await field('Default parallelism').fill('3');
      assert.deepEqual(await changes(), ['TaskManagers as needed', 'parallelism.default: 3']);
      assert.equal(await field('TaskManagers').inputValue(), '');
      await shows('.details', 'those of the job without the what-if');
      assert.ok((await page.locator('main').boundingBox())!.height > 220);
    });

    it('a number out of range is refused whole', async () => {
      await page.getByText('What if').click();
      await field('Slots in each').selectText();
      await page.keyboard.type('99999');
      await page.keyboard.press('Tab');
      await shows('.problem', 'Enter 1 to 10,000');
      assert.deepEqual([await field('Slots in each').inputValue(), await changes()], ['99999', []]);
    });

    it('a strategy takes the place of its older key', async () => {
      await page.getByText('What if').click();
      await page.getByText('Strategies').click();
      await page.getByRole('combobox', { name: 'Load balance' }).click();
      await page.getByRole('option', { name: 'TASKS' }).click();
      await shows('.changes', 'TASKS');
      assert.deepEqual(await changes(), ['taskmanager.load-balance.mode: TASKS', 'no cluster.evenly-spread-out-slots']);
    });

    it('a match comes into sight, also the same one again and on a tab that was moved', async () => {
      const isInSight = () =>
        page.waitForFunction(() => {
          const [ring, stage] = ['.ring', 'main'].map((it) => document.querySelector(it)?.getBoundingClientRect());
          return (
            ring &&
            stage &&
            ring.top >= stage.top - 2 &&
            ring.bottom <= stage.bottom + 2 &&
            ring.left >= 0 &&
            ring.right <= stage.right + 2
          );
        });
      await page.getByRole('application').press('+');
      await page.getByRole('tab', { name: 'Slots' }).click();
      await field('Find an operator').fill('end');
      await isInSight();
      await page.getByRole('tab', { name: 'Graph' }).click();
      await page.locator('.task').first().waitFor();
      await isInSight();
      for (let times = 0; times < 4; times++) await page.getByRole('application').press('PageUp');
      await page.locator('.ring').waitFor({ state: 'detached' });
      await field('Find an operator').press('Enter');
      await isInSight();
      await field('Find an operator').fill('nothing');
      await page.getByText('No match').waitFor();
    });

    it('what is folded opens with a click, and folds again from the keyboard', async () => {
      await page.getByRole('tab', { name: 'Slots' }).click();
      const more = page.locator('.target', { hasText: /^Show \d+ more subtasks/ }).first();
      await more.click();
      await more.waitFor({ state: 'detached' });
      assert.ok((await page.locator('.subtask').count()) > 60);
      await page.getByRole('application').press('u');
      await more.waitFor();
    });
  });

  it('SVG is well-formed, and names stay text', async () => {
    const { page, complaints } = await open('svg');
    assert.ok((await page.locator('text').allTextContents()).includes(`Source: ${NAME}`));
    assert.equal(await page.locator('parsererror').count(), 0);
    assert.deepEqual(complaints, []);
  });
});
