import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import colors from 'picocolors';
import { fromRepository } from '../../client/cli/repository.ts';
import { CLI } from './paths.ts';

/** Runs the built command line. */
export function sluice(
  args: string[],
  options: { cwd?: string; input?: string | Uint8Array; env?: NodeJS.ProcessEnv } = {},
) {
  const env = { ...process.env, NO_COLOR: '1', ...options.env };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    ...options,
    env,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  return { status, stdout, stderr };
}

/** Runs a script of `sh`, in which `sluice` is the built command line, for what takes a pipe or a limit. */
export function sluiceInShell(script: string, cwd?: string) {
  const env = { ...process.env, NO_COLOR: '1', NODE: process.execPath, CLI };
  return spawnSync('sh', ['-c', `sluice() { "$NODE" "$CLI" "$@"; }; ${script}`], { cwd, env, encoding: 'utf8' });
}

/** What the command line hands to the server's reports, without colours. */
export const TERMINAL = { paint: colors.createColors(false), fromRepository, fileUrl: pathToFileURL };
