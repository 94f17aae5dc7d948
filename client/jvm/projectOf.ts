/** The project of a `.sluice` file on disk, with the Java sources beside it. */
import { basename, dirname, resolve } from 'node:path';
import type { TextAnalysis } from '../../server/sources/sluice/analyzeText.ts';
import { allJava } from '../../server/sources/sluice/compile/bodies.ts';
import { qualifiedNames } from '../../server/text/javaText.ts';
import { exportProject, type Project } from '../../server/export/java/project.ts';
import { realPath } from '../realPath.ts';
import { JobError, JvmError } from './host.ts';
import { javaFilesBelow, type FoundFile } from './javaFiles.ts';

export interface JobFile {
  path: string;
  /** It must be `valid`. */
  analysis: TextAnalysis;
  /** A Flink release given outside the file. */
  flink?: string;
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

/** Of a file that cannot be read at all, only the name says which class it has. */
function unreadableSource(files: FoundFile[], { sources }: Project, java: string): FoundFile | undefined {
  const texts = [java, ...sources.map(({ text }) => text)];
  const lacking = new Set(texts.flatMap(qualifiedNames).flatMap((name) => name.split('.')));
  for (const type of sources.flatMap(({ types }) => types)) lacking.delete(type);
  const used = new Set(sources.map(({ path }) => path));
  return files.find(({ path, problem }) => problem && (used.has(path) || lacking.has(basename(path, '.java'))));
}

/** Of two of `found` that declare one class, the earlier counts. */
export function projectOf(job: JobFile, found?: FoundFile[]): Project {
  const { path, analysis, flink, unsaved } = job;
  const java = allJava(analysis.program);
  const javaFiles = java ? asEdited(found ?? javaFilesBeside(job), unsaved) : [];
  const project = exportProject(analysis, { fileName: basename(path), javaFiles, flink });
  if (project.problems.length)
    throw new JobError('The job cannot be written in Java.', 'not-exportable', project.problems);
  const unreadable = unreadableSource(javaFiles, project, java);
  if (unreadable) throw new JvmError(`Cannot read ${unreadable.path}: ${unreadable.problem}.`);
  return project;
}
