/** Installs the package as a user would, outside the checkout. The git URL installs the last commit. */
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import manifest from '../../package.json' with { type: 'json' };
import { readFixture, ROOT, tempFolder } from '../support/paths.ts';

function run(command: string, args: string[], cwd: string): string {
  // `npm run` passes its own settings on, which a user's shell would not have.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(?:package|lifecycle|config_(?:(?:local_|global_)?prefix|loglevel))/.test(name),
    ),
  );
  const { status, stdout, stderr, error } = spawn.sync(command, args, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  assert.equal(status, 0, `${command} ${args.join(' ')}: ${error ?? stderr}`);
  return stdout;
}

function checkInstall(source: string): void {
  const prefix = tempFolder();
  const cwd = tempFolder({ 'a job.sluice': readFixture('corpus', 'named', 'socket-word-count.sluice') });
  run('npm', ['install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', source], cwd);
  const sluice = (...args: string[]) =>
    run(join(prefix, process.platform === 'win32' ? '' : 'bin', 'sluice'), args, cwd);
  assert.match(sluice('check', 'a job.sluice'), /1 warning/);
  assert.match(sluice('plan', '--format', 'html', 'a job.sluice'), /^<!doctype html>/i);
  sluice('export', 'a job.sluice', '--out', 'project');
  assert.ok(existsSync(join(cwd, 'project', 'pom.xml')));
}

describe('installing', () => {
  it('works from the packed tarball', () => {
    const folder = tempFolder();
    run('npm', ['pack', '--pack-destination', folder], ROOT);
    checkInstall(join(folder, `${manifest.name}-${manifest.version}.tgz`));
  });

  it('works from a git URL', () => checkInstall(`git+${pathToFileURL(ROOT).href}`));
});
