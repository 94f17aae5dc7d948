/** How the command line finds, reads and writes files, and what it does when it cannot. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { createFile, replaceFile } from '../../../client/safeWrite.ts';
import { sluice, sluiceInShell } from '../../support/cli.ts';
import { startMockCluster } from '../../support/mockCluster.ts';
import { tempFolder } from '../../support/paths.ts';

const HEALTHY = 'source a (uid: "a") |> sink b (print)\n';
const WARNS = 'source a (uid: "a")\r\n  |> map 宽 (parallelism: 2)\r\n';
const MESSY = `source a\n${Array.from({ length: 300 }, (_, index) => `|>map m${index}\n`).join('')}`;

const utf16le = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const utf16be = (text: string) => utf16le(text).swap16();
const onPosix = process.platform === 'win32' ? it.skip : it;

/** Every file has a finding, so the report names each one that was checked. */
function checkedIn(cwd: string, ...paths: string[]) {
  const { status, stdout } = sluice(['check', '--format', 'json', ...paths], { cwd });
  const { diagnostics } = JSON.parse(stdout) as { diagnostics: { file: string }[] };
  return [status, ...diagnostics.map(({ file }) => file.replaceAll('\\', '/'))];
}

describe('reading', () => {
  it('takes UTF-16 of either byte order as it takes UTF-8, for jobs, configuration and standard input', () => {
    const cwd = tempFolder({ '8.sluice': WARNS, 'le.sluice': utf16le(WARNS), 'be.sluice': utf16be(WARNS) });
    const plans = sluice(['plan', '--format', 'json', '.'], { cwd }).stdout.trim().split('\n');
    assert.match(plans[0]!, /宽.*"line":2,"column":10/);
    assert.deepEqual(plans, [plans[0], plans[0], plans[0]]);
    fs.writeFileSync(join(cwd, 'config.yaml'), utf16le('parallelism.default: 2\r\n'));
    assert.match(
      sluice(['check', '-', '--config', 'config.yaml'], { cwd, input: utf16le(WARNS) }).stdout,
      /^No findings/,
    );
  });

  it('names the cause for any other encoding', () => {
    const files = {
      'latin1.sluice': Buffer.from('source é', 'latin1'),
      'no-mark.sluice': Buffer.from(HEALTHY, 'utf16le'),
      'cut.sluice': utf16le(HEALTHY).subarray(0, 11),
      'utf32.sluice': Buffer.from([0xff, 0xfe, 0, 0, 0x73, 0, 0, 0]),
    };
    const { status, stderr } = sluice(['check', '.'], { cwd: tempFolder(files) });
    assert.deepEqual([status, stderr.match(/not UTF-8 text, nor UTF-16 with a byte order mark/g)?.length], [2, 4]);
  });

  onPosix('stops reading a pipe or a device at the limit', () => {
    for (const script of ['yes | sluice check -', 'sluice check /dev/zero', 'yes | sluice import /dev/stdin']) {
      const { status, stderr } = sluiceInShell(script);
      assert.match(stderr, /^sluice: cannot read .*: it is larger than [\d,]+ bytes, which is Sluice's limit\n/);
      assert.equal(status, 2);
    }
  });

  onPosix("skips editors' files in a folder, follows links, and goes round no circle", () => {
    const cwd = tempFolder({
      'jobs/a.sluice': WARNS,
      'jobs/._a.sluice': Buffer.from([0, 5, 22, 7, 0xff]),
      'jobs/real/c.sluice': WARNS,
      'shared/b.sluice': WARNS,
      'unrelated.sluice': WARNS,
    });
    const links = {
      '.#a.sluice': 'me@host.123',
      linked: '../shared',
      again: 'real',
      up: '..',
      self: '.',
      knot: 'knot',
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(cwd, 'jobs', name));
    fs.symlinkSync('../jobs', join(cwd, 'shared', 'back'));
    assert.deepEqual(checkedIn(cwd, 'jobs'), [0, 'jobs/a.sluice', 'jobs/linked/b.sluice', 'jobs/real/c.sluice']);
  });

  it('expands patterns, unless a file has that very name', () => {
    const names = ['a.sluice', 'b[1].sluice', 'b1.sluice', 'x/y/c.sluice', 'x/notes.txt', 'node_modules/d.sluice'];
    const cwd = tempFolder(Object.fromEntries(names.map((name) => [name, WARNS])));
    assert.deepEqual(checkedIn(cwd, '**/*.sluice'), [0, 'a.sluice', 'b1.sluice', 'b[1].sluice', 'x/y/c.sluice']);
    assert.deepEqual(checkedIn(cwd, 'x/**', 'b[1].sluice'), [0, 'x/y/c.sluice', 'b[1].sluice']);
    assert.deepEqual(checkedIn(join(cwd, 'x'), '../a*', join(cwd, 'a*')), [
      0,
      '../a.sluice',
      join(cwd, 'a.sluice').replaceAll('\\', '/'),
    ]);
    assert.deepEqual(checkedIn(cwd, 'z*.sluice'), [2, 'z*.sluice']);
  });
});

describe('writing', () => {
  it('keeps the encoding of a file that it formats', () => {
    const cwd = tempFolder({ 'le.sluice': utf16le('source  é\r\n'), 'be.sluice': utf16be('source  é\r\n') });
    assert.equal(sluice(['fmt', '.'], { cwd }).status, 0);
    assert.deepEqual(fs.readFileSync(join(cwd, 'le.sluice')), utf16le('source é\r\n'));
    assert.deepEqual(fs.readFileSync(join(cwd, 'be.sluice')), utf16be('source é\r\n'));
  });

  for (const blocks of [0, 1])
    onPosix(`loses nothing and leaves nothing when the disk takes ${blocks ? 'only a part' : 'nothing'}`, () => {
      const cwd = tempFolder({ 'a.sluice': MESSY, 'b.sluice': MESSY });
      fs.linkSync(join(cwd, 'b.sluice'), join(cwd, 'hard'));
      const { status, stderr } = sluiceInShell(`ulimit -f ${blocks}; sluice fmt .`, cwd);
      assert.equal(
        stderr,
        'sluice: cannot write a.sluice: file too large\nsluice: cannot write b.sluice: file too large\n',
      );
      assert.deepEqual([status, fs.readdirSync(cwd).sort()], [2, ['a.sluice', 'b.sluice', 'hard']]);
      for (const name of fs.readdirSync(cwd)) assert.equal(fs.readFileSync(join(cwd, name), 'utf8'), MESSY);
    });

  onPosix('puts back what a file with two names held, when its new text does not fit', () => {
    const text = MESSY.slice(0, 500).replace(/.*$/, '');
    const cwd = tempFolder({ 'a.sluice': text });
    fs.linkSync(join(cwd, 'a.sluice'), join(cwd, 'hard'));
    // In `sh`, a block has 512 bytes.
    assert.match(sluiceInShell('ulimit -f 1; sluice fmt a.sluice', cwd).stderr, /file too large\n$/);
    assert.equal(fs.readFileSync(join(cwd, 'hard'), 'utf8'), text);
  });

  onPosix('keeps the mode, and symbolic and hard links', () => {
    const folder = tempFolder({ target: 'old', shared: 'old and long' });
    const at = (name: string) => join(folder, name);
    fs.chmodSync(at('target'), 0o660);
    fs.symlinkSync('target', at('link'));
    fs.symlinkSync('new', at('dangling'));
    fs.linkSync(at('shared'), at('hard'));
    for (const name of ['link', 'dangling', 'hard']) replaceFile(at(name), name);
    assert.deepEqual(
      ['target', 'new', 'shared'].map((name) => fs.readFileSync(at(name), 'utf8')),
      ['link', 'dangling', 'hard'],
    );
    assert.deepEqual([fs.statSync(at('target')).mode & 0o777, fs.readdirSync(folder).length], [0o660, 6]);
  });

  onPosix('refuses a read-only file, and writes one in a read-only folder', () => {
    const folder = tempFolder({ locked: 'old', 'closed/open': 'old' });
    const [locked, closed, open] = [join(folder, 'locked'), join(folder, 'closed'), join(folder, 'closed', 'open')];
    // The superuser may write anything, and `access` goes by the real user, so a process of another user does this.
    const user = process.getuid!() || 65_534;
    for (const path of [folder, locked, closed, open]) fs.chownSync(path, user, -1);
    fs.chmodSync(locked, 0o444);
    fs.chmodSync(closed, 0o555);
    const script = `
      import { replaceFile } from ${JSON.stringify(new URL('../../../client/safeWrite.ts', import.meta.url))};
      process.setuid(${user});
      for (const path of process.argv.slice(1))
        try { replaceFile(path, 'new'); } catch (error) { console.log(error.code); }`;
    const said = execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, locked, open]);
    fs.chmodSync(closed, 0o755);
    assert.deepEqual(
      [String(said), ...[locked, open].map((path) => fs.readFileSync(path, 'utf8'))],
      ['EACCES\n', 'old', 'new'],
    );
  });

  it('creates a file only where there is none', () => {
    const path = join(tempFolder(), 'new');
    createFile(path, 'first');
    assert.throws(() => createFile(path, 'second'), { code: 'EEXIST' });
    assert.equal(fs.readFileSync(path, 'utf8'), 'first');
  });

  onPosix('says when standard output takes nothing, or only a part', () => {
    const cwd = tempFolder({ 'a.sluice': MESSY });
    for (const script of ['ulimit -f 0; sluice check a.sluice', 'ulimit -f 1; sluice plan a.sluice --format json']) {
      const { status, stderr } = sluiceInShell(`${script} > out`, cwd);
      assert.deepEqual([status, stderr], [2, 'sluice: cannot write to standard output: file too large\n']);
    }
  });
});

describe('messages', () => {
  onPosix('pass no control character of a name to the terminal', () => {
    const name = 'a\x1b[2J\x9b\n.sluice';
    const cwd = tempFolder({
      [name]: WARNS.replace('  |>', '|>').replace('uid: "a"', 'label: "\x1b[2J\x9b"'),
      [`d${name}/x`]: '',
    });
    const commands = [
      ...['text', 'json', 'sarif', 'github'].map((format) => ['check', name, `no${name}`, '--format', format]),
      ...['text', 'json', 'html', 'svg'].map((format) => ['plan', name, '--format', format]),
      ['check', `d${name}`],
      ['fmt', '--check', name],
      ['export', name, '--out', `out${name}`],
      ['export', name, '--out', name],
      ['check', `--${name}`],
    ];
    for (const args of commands) {
      const { stdout, stderr } = sluice(args, { cwd });
      // The panel's script is Sluice's own.
      const said = stdout.replace(/<script nonce[^]*/, '') + stderr;
      assert.match(said, /\[2J|%5B2J/, args.join(' '));
      assert.doesNotMatch(said, /[^\P{Cc}\n]/u, args.join(' '));
    }
  });

  it('repeat no secret of an unknown flag', () =>
    assert.match(sluice(['import', 'app.jar', '--password=hunter2']).stderr, /unknown option '--password=\*{6}/));

  it("repeat no URL's password", async () => {
    const stopped = await startMockCluster([]);
    stopped.stop();
    const url = `${stopped.url.replace('//', '//me:hunter2@')}/?token=hunter2`;
    for (const args of [
      [url],
      ['check', `--onn=${url}`],
      ['check', url, '--format', 'json'],
      ['check', url, '--format', 'sarif'],
    ]) {
      const { stdout, stderr } = sluice(args);
      assert.match(stderr, /127\.0\.0\.1/);
      assert.doesNotMatch(stdout + stderr, /hunter2/);
    }
  });
});
