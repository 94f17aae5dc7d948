/** What an export wrote into a folder, by which the next one tells Sluice's files from the user's. */
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import * as v from 'valibot';
import { replaceFile } from '../safeWrite.ts';
import { digest } from './folders.ts';

export const MANIFEST = '.sluice-export.json';

const Path = v.pipe(v.string(), v.regex(/^(?:pom\.xml|src\/main\/java(?:\/[^./\\:][^/\\:]*)+)$/));
const Fingerprints = v.record(Path, v.string());

const Fields = v.object({
  /** The `.sluice` file, from the folder. */
  job: v.optional(v.string()),
  sha256: Fingerprints,
  /** Those that Sluice can write again. The others are copies of the user's classes. */
  generated: v.optional(v.array(Path), []),
  /** What an export that has not finished was about to write. */
  pending: v.optional(Fingerprints),
});

export type Manifest = v.InferOutput<typeof Fields>;

/** Git may have changed the line breaks. */
export const fingerprint = (text: string) => digest(text.replaceAll('\r\n', '\n'));

const plainText = (path: string) => lstatSync(path).isFile() && legacyHookDecode(readFileSync(path));

/** Empty for what is there but is no plain file. */
export function fingerprintOf(path: string): string | undefined {
  if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
  const text = plainText(path);
  return text === false ? '' : fingerprint(text);
}

/** An empty one for a folder without an export. Unset if the file is not a manifest. */
export function readManifest(folder: string): Manifest | undefined {
  const path = join(folder, MANIFEST);
  if (!lstatSync(path, { throwIfNoEntry: false })) return { sha256: {}, generated: [] };
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), Fields), plainText(path));
  if (!parsed.success) return undefined;
  const { pending = {}, ...manifest } = parsed.output;
  for (const [file, intended] of Object.entries(pending))
    if (fingerprintOf(join(folder, file)) === intended) manifest.sha256[file] = intended;
  return manifest;
}

export function writeManifest(folder: string, manifest: Manifest): void {
  replaceFile(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
}
