import assert from 'node:assert/strict';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DidCloseTextDocumentNotification, DidRenameFilesNotification } from 'vscode-languageserver';
import {
  BASELINE_CHOSEN,
  BASELINE_STATUS,
  SAVED_AS,
  SET_BASELINE,
  SNAPSHOT,
  TRUST_GRANTED,
  type Baseline,
  type ClientOptions,
} from '../../../server/protocol.ts';
import { commitAll, git, hasGit } from '../../support/git.ts';
import { startLsp, type LspClient } from '../../support/lspClient.ts';
import { eventually } from '../../support/lspJobs.ts';
import { SECRET, startMockCluster } from '../../support/mockCluster.ts';
import { tempFolder } from '../../support/paths.ts';

const OLD = 'source a (kafka, uid: "a") |> keyBy |> reduce total (uid: "total")\n';
const NEW = OLD.replace('"total"', '"sum"');

const uriOf = (...path: string[]) => pathToFileURL(join(...path)).href;

function helpersFor(client: () => LspClient) {
  const status = (uri: string) => client().connection.sendRequest(BASELINE_STATUS, { uri });
  const settled = (uri: string) =>
    eventually(
      () => status(uri),
      ({ state }) => state !== 'loading' && state !== 'stale',
    );
  return {
    status,
    settled,
    set: (uri: string, baseline?: Baseline, onlyIfUsable?: boolean) =>
      client().connection.sendRequest(SET_BASELINE, { uri, baseline, onlyIfUsable }),
    close: (uri: string) =>
      client().connection.sendNotification(DidCloseTextDocumentNotification.type, { textDocument: { uri } }),
    rename: (oldUri: string, newUri: string) =>
      client().connection.sendNotification(DidRenameFilesNotification.type, { files: [{ oldUri, newUri }] }),
    /** The first answer after a change may have no verdict yet, but never has the old one. */
    async becomes(uri: string, restore: string | undefined) {
      assert.ok([undefined, restore].includes((await status(uri)).restore), 'the old verdict is still given');
      assert.equal((await settled(uri)).restore, restore);
    },
  };
}

describe('a baseline in git', function () {
  this.timeout(60_000);
  let lsp: LspClient;
  const { settled, set, close, rename, becomes } = helpersFor(() => lsp);
  before(async function () {
    if (!hasGit) this.skip();
    lsp = await startLsp();
  });
  after(() => lsp?.stop());

  /** The branch `old` has the job from which the open one cannot restore, and `new`, which is checked out, has that. */
  async function openRepository(name = 'job.sluice') {
    const folder = tempFolder({ [name]: OLD });
    commitAll(folder);
    git(folder, 'branch', 'old');
    git(folder, 'checkout', '-b', 'new');
    writeFileSync(join(folder, name), NEW);
    commitAll(folder);
    const uri = uriOf(folder, name);
    await lsp.open(uri, NEW);
    await becomes(uri, 'ok');
    return { folder, uri };
  }

  it('begins with `git init` and a first commit, and ends with the repository', async () => {
    const folder = tempFolder({ 'jobs/job.sluice': OLD });
    const uri = uriOf(folder, 'jobs', 'job.sluice');
    await lsp.open(uri, NEW);
    assert.deepEqual(await settled(uri), { problem: 'Git does not have this file at `HEAD`.' });
    git(folder, 'init');
    await becomes(uri, undefined);
    commitAll(folder);
    await becomes(uri, 'fails');
    rmSync(join(folder, '.git'), { recursive: true });
    await becomes(uri, undefined);
  });

  it('follows a checkout, a reset and an amendment, also without a reflog', async () => {
    const { folder, uri } = await openRepository();
    git(folder, 'config', 'core.logAllRefUpdates', 'false');
    rmSync(join(folder, '.git', 'logs'), { recursive: true });
    git(folder, 'checkout', 'old');
    await becomes(uri, 'fails');
    git(folder, 'reset', '--hard', 'new');
    await becomes(uri, 'ok');
    writeFileSync(join(folder, 'job.sluice'), OLD);
    git(folder, 'commit', '--amend', '--allow-empty', '-am', 'Go back');
    await becomes(uri, 'fails');
  });

  it('follows a branch or tag that is moved, packed or deleted', async () => {
    const { folder, uri } = await openRepository();
    git(folder, 'branch', 'release/live');
    assert.equal((await set(uri, { revision: 'release/live' })).restore, 'ok');
    git(folder, 'branch', '-f', 'release/live', 'old');
    await becomes(uri, 'fails');

    git(folder, 'tag', '-am', 'Release', 'v1');
    git(folder, 'pack-refs', '--all');
    assert.equal((await set(uri, { revision: 'v1^{}' })).restore, 'ok');
    git(folder, 'tag', '-f', 'v1', 'old');
    git(folder, 'pack-refs', '--all');
    await becomes(uri, 'fails');
    git(folder, 'tag', '-d', 'v1');
    assert.deepEqual(await settled(uri), { state: 'failed', problem: 'Git does not have this file at `v1^{}`.' });

    git(folder, 'branch', '--set-upstream-to', 'old');
    assert.equal((await set(uri, { revision: '@{upstream}' })).restore, 'fails');
    git(folder, 'branch', '-f', 'old', 'new');
    await becomes(uri, 'ok');
  });

  it("follows a linked worktree's own HEAD, and the branches that it shares", async () => {
    const { folder } = await openRepository();
    const linked = join(tempFolder({}), 'linked');
    git(folder, 'worktree', 'add', linked, 'old');
    const uri = uriOf(linked, 'job.sluice');
    await lsp.open(uri, NEW);
    await becomes(uri, 'fails');
    git(linked, 'checkout', '--detach', 'new');
    await becomes(uri, 'ok');
    await set(uri, { revision: 'new' });
    git(folder, 'reset', '--hard', 'old');
    await becomes(uri, 'fails');
  });

  it('is found under the name that the file had, after a rename in the editor or in git', async () => {
    const { folder, uri } = await openRepository('jobs/job.sluice');
    renameSync(join(folder, 'jobs'), join(folder, 'flink'));
    const moved = uriOf(folder, 'flink', 'job.sluice');
    await close(uri);
    await lsp.open(moved, NEW);
    await rename(uriOf(folder, 'jobs'), uriOf(folder, 'flink'));
    const { restore, label } = await settled(moved);
    assert.deepEqual([restore, label], ['ok', 'job.sluice in the last commit']);
    assert.equal((await set(moved, { revision: 'old' })).restore, 'fails');

    const other = await openRepository();
    git(other.folder, 'mv', 'job.sluice', 'orders.sluice');
    await lsp.open(uriOf(other.folder, 'orders.sluice'), NEW);
    await becomes(uriOf(other.folder, 'orders.sluice'), 'ok');
  });

  it('is read only once the folder is trusted', async () => {
    const { uri } = await openRepository();
    const own = await startLsp({ initializationOptions: { commands: true } });
    const ofOwn = helpersFor(() => own);
    try {
      await own.open(uri, NEW);
      assert.deepEqual(await ofOwn.settled(uri), { problem: 'Git is read only in a trusted folder.' });
      await own.connection.sendNotification(TRUST_GRANTED);
      await ofOwn.becomes(uri, 'ok');
    } finally {
      await own.stop();
    }
  });
});

describe('a chosen baseline', function () {
  this.timeout(60_000);
  let lsp: LspClient;
  const kept: Required<ClientOptions>['baselines'] = {};
  const { status, settled, set, close, rename, becomes } = helpersFor(() => lsp);
  async function start() {
    lsp = await startLsp({ initializationOptions: { baselines: kept } });
    lsp.connection.onNotification(BASELINE_CHOSEN, ({ uri, choice }) => {
      if (choice) kept[uri] = choice;
      else delete kept[uri];
    });
  }
  before(start);
  after(() => lsp.stop());

  async function openWithFile(uri?: string) {
    const folder = tempFolder({ 'deployed/old.sluice': OLD });
    uri ??= uriOf(folder, 'job.sluice');
    await lsp.open(uri, NEW);
    assert.equal((await set(uri, { file: uriOf(folder, 'deployed', 'old.sluice') })).restore, 'fails');
    return { folder, uri, path: join(folder, 'deployed', 'old.sluice') };
  }

  it('follows its file through edits, errors, deletion and return, with the findings and the panel', async () => {
    const { folder, uri, path } = await openWithFile();
    const codes = async () => (await lsp.change(uri, { text: NEW })).map(({ code }) => code);
    assert.deepEqual(await codes(), ['restore-fails']);
    writeFileSync(path, NEW);
    await eventually(codes, ({ length }) => length === 0);
    await becomes(uri, 'ok');

    writeFileSync(path, 'source |> |>');
    assert.equal((await lsp.connection.sendRequest(SNAPSHOT, { uri }))!.baseline, undefined);
    assert.deepEqual(await settled(uri), { state: 'failed', problem: 'The job in old.sluice is empty or has errors.' });
    rmSync(join(folder, 'deployed'), { recursive: true });
    assert.deepEqual(await settled(uri), { state: 'failed', problem: 'There is no file old.sluice.' });
    mkdirSync(join(folder, 'deployed'));
    writeFileSync(path, OLD);
    await becomes(uri, 'fails');
  });

  it('stays when the one that should replace it cannot be used', async () => {
    const { folder, uri } = await openWithFile();
    assert.deepEqual(await set(uri, { file: uriOf(folder, 'none.json') }, true), {
      problem: 'There is no file none.json.',
    });
    assert.equal((await status(uri)).label, 'old.sluice');
  });

  it('follows Save As and renames, and does not pass to the next untitled file', async () => {
    const { folder, uri } = await openWithFile('untitled:Untitled-1');
    const [saved, renamed] = [uriOf(folder, 'a.sluice'), uriOf(folder, 'b.sluice')];
    await lsp.connection.sendNotification(SAVED_AS, { from: uri, to: saved });
    await close(uri);
    await lsp.open(uri, NEW);
    assert.equal((await settled(uri)).state, undefined);

    await rename(saved, renamed);
    renameSync(join(folder, 'deployed'), join(folder, 'live'));
    await rename(uriOf(folder, 'deployed'), uriOf(folder, 'live'));
    await lsp.open(renamed, NEW);
    await becomes(renamed, 'fails');
    assert.deepEqual(
      [kept[uri], kept[saved], kept[renamed]],
      [undefined, undefined, { file: uriOf(folder, 'live', 'old.sluice') }],
    );
  });

  it("says when a cluster's job was read", async () => {
    const cluster = await startMockCluster(['order-joins-2.2']);
    const { uri } = await openWithFile();
    const started = Date.now();
    const { label, readAt } = await set(uri, { cluster: cluster.url, jobId: cluster.jobIds[0]! }).finally(cluster.stop);
    assert.match(label!, /^the job "order-joins" on its cluster, as read on .*\d\d:\d\d$/);
    assert.ok(readAt! >= started);
  });

  it('is read afresh after a restart, for which no secret is stored', async () => {
    const [ofFile, ofJar] = [await openWithFile(), await openWithFile()];
    await set(ofJar.uri, { jar: uriOf(ofJar.folder, 'app.jar'), args: ['--db.password', SECRET] });
    assert.ok(!JSON.stringify(kept).includes(SECRET));
    await lsp.stop();
    writeFileSync(ofFile.path, NEW);
    Object.assign(kept, { 'file:///damaged.sluice': { revision: 5 } });
    await start();
    await lsp.open(ofFile.uri, NEW);
    await becomes(ofFile.uri, 'ok');
    await lsp.open(ofJar.uri, NEW);
    assert.match((await settled(ofJar.uri)).problem!, /held a secret.*Choose it again/);
  });
});
