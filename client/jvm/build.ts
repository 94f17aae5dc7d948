/** Compiles a job. What the compiler or the running job says about generated Java is told about the `.sluice` file. */
import { basename, join } from 'node:path';
import { lineEnd, LineIndex } from '../../grammar/lines.ts';
import type { Span } from '../../grammar/syntax.ts';
import { originOf } from '../../server/export/java/writer/fragments.ts';
import { SOURCE_FOLDER, type Project } from '../../server/export/java/project.ts';
import { count, sentence } from '../../server/text/wording.ts';
import { writeFiles } from './folders.ts';
import { JobError, type JvmHost } from './host.ts';
import { compile, type CompilerError, type Jdk } from './jdk.ts';
import { resolveClassPath } from './maven.ts';
import type { JobFile } from './projectOf.ts';

function mainOffset({ files, mainFile }: Project, line: number, column: number): number {
  const before = files.get(mainFile)!.split('\n', line - 1);
  return before.reduce((sum, text) => sum + text.length + 1, column - 1);
}

export function refuseStubs({ missing }: Project): void {
  if (missing.length)
    throw new JobError(
      `The job cannot run while it lacks ${count(missing.length, 'body or setting', 'bodies or settings')}.`,
      'missing-body',
      missing,
    );
}

export function compilerFaults(text: string, project: Project, errors: CompilerError[]): JobError {
  const toWordEnd = ({ start, end }: Span) => ({
    start,
    end: Math.max(
      end,
      start + (end && /^\.?[\p{L}\p{N}_$]*/u.exec(text.slice(start, lineEnd(text, start)))![0].length),
    ),
  });
  const reports = errors
    .filter(({ file }) => file === project.mainFile)
    .map(({ line, column, message }) => ({
      message: sentence(message),
      span: toWordEnd(originOf(project.mappings, mainOffset(project, line, column))),
    }));
  const elsewhere = errors
    .filter(({ file }) => file !== project.mainFile)
    .map(({ file, message, ...place }) => ({
      ...place,
      message: sentence(message),
      path: project.sources.find(({ target }) => `${SOURCE_FOLDER}/${target}` === file)?.path ?? file,
    }));
  return new JobError(`The job's Java has ${count(errors.length, 'error')}.`, 'java-error', reports, elsewhere);
}

/** Points the frames of a stack trace at the `.sluice` file. */
export function withOwnLines(trace: string, { path, analysis }: JobFile, project: Project): string {
  const lines = new LineIndex(analysis.text);
  const java = project.files.get(project.mainFile)!;
  return trace.replace(/\((\w+\.java):(\d+)\)/g, (frame, file: string, line: string) => {
    if (file !== basename(project.mainFile)) return frame;
    const start = mainOffset(project, Number(line), 1);
    const end = lineEnd(java, start);
    const own = project.mappings.find((mapping) => mapping.verbatim && mapping.start >= start && mapping.start < end);
    const span = own?.span ?? originOf(project.mappings, start + java.slice(start, end).search(/\S|$/));
    return span.end ? `(${basename(path)}:${lines.positionAt(span.start).line + 1})` : frame;
  });
}

/** Writes the project into `folder` and compiles it. Gives its class path, or throws `JobError`. */
export async function build(
  jdk: Jdk,
  job: JobFile,
  project: Project,
  folder: string,
  host: JvmHost,
): Promise<string[]> {
  const { release, dependencies, files } = project;
  const jars = await resolveClassPath(jdk, release.flink, dependencies, "Fetching the job's libraries", host);
  host.progress?.('Compiling');
  await writeFiles(folder, files);
  const sources = [...files.keys()].filter((path) => path.endsWith('.java'));
  const errors = await compile(jdk, folder, sources, jars, host);
  if (errors.length) throw compilerFaults(job.analysis.text, project, errors);
  return [join(folder, 'classes'), ...jars];
}
