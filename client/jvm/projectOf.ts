/** The project of a `.sluice` file on disk, with the Java sources beside it. */
import { basename, dirname, resolve } from 'node:path';
import { checkedProject, type FoundFile, type JobToBuild, type Project } from '../../server/service.ts';
import { realPath } from '../realPath.ts';
import { JvmError } from './host.ts';
import { javaFilesBelow } from './javaFiles.ts';

export interface JobFile extends JobToBuild {
  path: string;
  /** The text of the Java files that an editor has changed but not saved, by their paths. */
  unsaved?: Map<string, string>;
}

export const javaFilesBeside = ({ path }: JobFile) => javaFilesBelow(dirname(resolve(path)));

function asEdited(files: FoundFile[], unsaved = new Map<string, string>()): FoundFile[] {
  const texts = new Map([...unsaved].map(([path, text]) => [realPath(path), text]));
  return files.map((file) => {
    const text = texts.size ? texts.get(realPath(file.path)) : undefined;
    return text === undefined ? file : { path: file.path, text };
  });
}

/** Of two of `found` that declare one class, the earlier counts. */
export function projectOf(job: JobFile, found?: FoundFile[]): Project {
  const findJava = () => asEdited(found ?? javaFilesBeside(job), job.unsaved);
  const { project, unreadable } = checkedProject(job, basename(job.path), findJava);
  if (unreadable) throw new JvmError(`Cannot read ${unreadable.path}: ${unreadable.problem}.`);
  return project;
}
