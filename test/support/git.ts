import { execFileSync, spawnSync } from 'node:child_process';

export const hasGit = spawnSync('git', ['--version']).status === 0;

const SETTINGS = ['user.name=Test', 'user.email=test@example.invalid', 'commit.gpgsign=false', 'tag.gpgsign=false'];

export function git(folder: string, ...args: string[]): void {
  execFileSync('git', ['-C', folder, ...SETTINGS.flatMap((pair) => ['-c', pair]), ...args], { stdio: 'pipe' });
}

/** Commits everything in `folder`, making it a repository first if need be. */
export function commitAll(folder: string): void {
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Change the job']]) git(folder, ...args);
}
