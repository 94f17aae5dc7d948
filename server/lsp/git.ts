/** Reads a file's committed versions. */
import { execFile } from 'node:child_process';
import { unwatchFile, watchFile } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { MAX_TEXT_LENGTH } from '../sources/sluice/source.ts';

const POLL_MILLISECONDS = 1000;

/** Unset if git is missing or fails. The folder is not made the working one, where Windows would look for `git` first. */
async function git(file: string, ...args: string[]): Promise<string | undefined> {
  const options = { maxBuffer: 4 * MAX_TEXT_LENGTH, timeout: 10_000, windowsHide: true, encoding: 'buffer' } as const;
  try {
    return legacyHookDecode((await promisify(execFile)('git', ['-C', dirname(file), ...args], options)).stdout);
  } catch {
    return undefined;
  }
}

export async function readAtRevision(file: string, revision: string): Promise<string | undefined> {
  return revision.startsWith('-') ? undefined : git(file, 'cat-file', 'blob', `${revision}:./${basename(file)}`);
}

/** Calls `listener` after every commit, checkout or reset. Gives a function that ends this. */
export async function watchHead(file: string, listener: () => void): Promise<() => void> {
  const log = await git(file, 'rev-parse', '--git-path', 'logs/HEAD');
  if (!log) return () => {};
  const path = resolve(dirname(file), log.trim());
  watchFile(path, { interval: POLL_MILLISECONDS, persistent: false }, listener);
  return () => unwatchFile(path, listener);
}
