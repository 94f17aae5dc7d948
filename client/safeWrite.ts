/** Writing a user's file so that a write that fails, as on a full disk, loses nothing and leaves no part behind. */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

type Content = string | Uint8Array;

/** A folder may allow a file to change but not to be replaced: a read-only one, or one into which the file is mounted. */
const CANNOT_REPLACE = new Set(['EACCES', 'EPERM', 'EROFS', 'EBUSY', 'ENAMETOOLONG']);

// Node ignores the signal for a file that grows past `ulimit -f`, but the library leaves it deadly after its first write.
process.on('SIGXFSZ', () => {});

/** The library takes a write that the disk cut short for a whole one, so it is given nothing to write itself. */
function writeAndRename(path: string, content: Content): void {
  writeFileAtomic.sync(path, '', { tmpfileCreated: (temporary) => fs.writeFileSync(temporary, content) });
}

function overwrite(path: string, content: Content): void {
  fs.writeFileSync(path, content, { flag: 'r+' });
  fs.truncateSync(path, Buffer.byteLength(content));
}

/** Keeps the file itself, with its other names and its owner. A copy of the old content exists until that has worked. */
function writeInPlace(path: string, content: Content): void {
  const old = fs.readFileSync(path);
  const folder = fs.mkdtempSync(join(tmpdir(), 'sluice-'));
  const copy = join(folder, basename(path));
  let isWhole = true;
  try {
    fs.writeFileSync(copy, old);
    try {
      overwrite(path, content);
    } catch (error) {
      isWhole = false;
      overwrite(path, old);
      isWhole = true;
      throw error;
    }
  } catch (error) {
    throw isWhole ? error : Object.assign(error as Error, { keptAt: copy });
  } finally {
    if (isWhole) fs.rmSync(folder, { recursive: true });
  }
}

/** Where a symbolic link leads, also when nothing is there yet. */
function followed(path: string): string {
  while (fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    path = resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path));
  return path;
}

/** Writes all of `content` or nothing. A file that is there keeps its mode, owner and links; a read-only one is refused. */
export function replaceFile(path: string, content: Content): void {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats) return writeAndRename(followed(path), content);
  // A device or a pipe holds nothing to lose, and must stay what it is.
  if (!stats.isFile()) return fs.writeFileSync(path, content);
  fs.accessSync(path, fs.constants.W_OK);
  const user = process.geteuid?.();
  if (stats.nlink > 1 || (user && user !== stats.uid)) return writeInPlace(path, content);
  try {
    writeAndRename(path, content);
  } catch (error) {
    if (!CANNOT_REPLACE.has((error as NodeJS.ErrnoException).code ?? '')) throw error;
    writeInPlace(path, content);
  }
}

/** Like `replaceFile`, but throws `EEXIST` if anything is at `path`. */
export function createFile(path: string, content: Content): void {
  fs.closeSync(fs.openSync(path, 'wx'));
  try {
    replaceFile(path, content);
  } catch (error) {
    fs.rmSync(path, { force: true });
    throw error;
  }
}
