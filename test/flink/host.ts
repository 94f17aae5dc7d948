import { join } from 'node:path';
import type { JvmHost } from '../../client/jvm/host.ts';
import { readFixture, ROOT } from '../support/paths.ts';

export const HOST: JvmHost = { javaFolder: join(ROOT, 'jvm') };

/** The oldest and the newest. */
export const TESTED_VERSIONS = ['1.20', '2.2'] as const;

export const testProgram = (name: string) => join(ROOT, 'test', 'flink', 'java', `${name}.java`);

/** The job that has every step and form of body, with its Java as `version` needs it. */
export function everyForm(version: string): Record<string, string> {
  const inPlace = (java: string) => (version === '1.20' ? java.replaceAll('.legacy.', '.') : java);
  const names = ['every-form.sluice', 'forms/Functions.java', 'forms/Unused.java'];
  return Object.fromEntries(names.map((name) => [name, inPlace(readFixture('java', name))]));
}

/** The printed lines in order, without the number of the subtask. */
export const printed = (stdout: string) =>
  stdout
    .trim()
    .split(/\r?\n/)
    .map((line) => line.replace(/^\d+> /, ''))
    .sort();
