import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '../../../client/jvm/cache.ts';
import { writeFiles } from '../../../client/jvm/folders.ts';
import { sluice } from '../../support/cli.ts';
import { tempFolder } from '../../support/paths.ts';

describe('the cache', () => {
  const before = process.env.SLUICE_CACHE;
  afterEach(() => (before === undefined ? delete process.env.SLUICE_CACHE : (process.env.SLUICE_CACHE = before)));

  let made = 0;
  const get = () =>
    cached('classes', async (folder) => {
      made++;
      await writeFiles(folder, [
        ['out/a/A.class', 'first'],
        ['out/B.class', 'second'],
      ]);
      return join(folder, 'out');
    });

  it('makes a folder once, and again after any damage', async () => {
    process.env.SLUICE_CACHE = tempFolder();
    const damages = [
      (folder: string) => writeFileSync(join(folder, 'a', 'A.class'), 'fir5t'),
      (folder: string) => truncateSync(join(folder, 'B.class'), 2),
      (folder: string) => rmSync(join(folder, 'a'), { recursive: true }),
      (folder: string) => rmSync(join(folder, 'sha256')),
      (folder: string) => {
        rmSync(folder, { recursive: true });
        writeFileSync(folder, '');
      },
    ];
    for (const damage of damages) {
      damage(await get());
      made = 0;
      const folder = await get();
      await get();
      const texts = ['a/A.class', 'B.class'].map((name) => readFileSync(join(folder, name), 'utf8'));
      assert.deepEqual([made, ...texts], [1, 'first', 'second']);
    }
  });

  it('gives runs that fill it at once the same whole folder', async () => {
    process.env.SLUICE_CACHE = tempFolder();
    const [first, second] = await Promise.all([get(), get()]);
    assert.deepEqual([second, readdirSync(join(first, '..'))], [first, ['classes']]);
  });

  it('names itself when it cannot be written', async () => {
    process.env.SLUICE_CACHE = join(tempFolder({ file: '' }), 'file');
    await assert.rejects(get(), /Cannot write to the cache .*SLUICE_CACHE/);
  });

  it('does not keep the command line from starting, whatever becomes of it', () => {
    const SLUICE_CACHE = tempFolder();
    const check = () => sluice(['check', '-'], { input: 'source a (socket) |> map b', env: { SLUICE_CACHE } });
    check();
    // Node keeps compiled code there from 22.8 on.
    for (const name of readdirSync(SLUICE_CACHE, { recursive: true, encoding: 'utf8' })) {
      const path = join(SLUICE_CACHE, name);
      if (statSync(path).isFile()) writeFileSync(path, readFileSync(path).fill(0x55, statSync(path).size >> 1));
    }
    assert.deepEqual(check(), { status: 0, stdout: 'No findings in 1 file.\n', stderr: '' });
  });
});
