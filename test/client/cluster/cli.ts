import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { CLI } from '../../support/paths.ts';

/** Not the blocking kind, since this process has to answer it. */
export const sluice = (args: string[], env = {}) =>
  new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) =>
    execFile(process.execPath, [CLI, ...args], { env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );

/** Gives what an import that must fail with `message` has said. */
export async function refused(args: string[], message: RegExp, env = {}): Promise<string> {
  const { status, stdout, stderr } = await sluice(['import', ...args], env);
  assert.deepEqual([status, stdout], [2, ''], stderr);
  assert.match(stderr, message);
  return stderr;
}
