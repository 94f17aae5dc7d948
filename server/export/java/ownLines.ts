/** Tells what the compiler or a running job says about generated Java as being about the `.sluice` file. */
import { lineEnd, LineIndex } from '../../../grammar/lines.ts';
import type { Span } from '../../../grammar/syntax.ts';
import { count, sentence } from '../../text/wording.ts';
import { JobError } from './jobError.ts';
import { SOURCE_FOLDER, type Project } from './project.ts';
import { originOf } from './writer/fragments.ts';

export interface CompilerError {
  /** As it was given to the compiler, with forward slashes. */
  file: string;
  line: number;
  column: number;
  message: string;
}

function mainOffset({ mainJava }: Project, line: number, column: number): number {
  const before = mainJava.split('\n', line - 1);
  return before.reduce((sum, text) => sum + text.length + 1, column - 1);
}

/** The compiler points at one character. This extends that to the end of its name. */
function toWordEnd(text: string, { start, end }: Span): Span {
  const rest = end ? text.slice(start, lineEnd(text, start)) : '';
  const [name = ''] = /^\.?[\p{L}\p{N}_$]*/u.exec(rest) ?? [];
  return { start, end: Math.max(end, start + name.length) };
}

export function compilerFaults(text: string, project: Project, errors: CompilerError[]): JobError {
  const reports = errors
    .filter(({ file }) => file === project.mainFile)
    .map(({ line, column, message }) => ({
      message: sentence(message),
      span: toWordEnd(text, originOf(project.mappings, mainOffset(project, line, column))),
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
export function withOwnLines(trace: string, text: string, project: Project): string {
  const lines = new LineIndex(text);
  const java = project.mainJava;
  return trace.replace(/\((\w+\.java):(\d+)\)/g, (frame, file: string, line: string) => {
    if (!project.mainFile.endsWith(`/${file}`)) return frame;
    const start = mainOffset(project, Number(line), 1);
    const end = lineEnd(java, start);
    const own = project.mappings.find((mapping) => mapping.verbatim && mapping.start >= start && mapping.start < end);
    const span = own?.span ?? originOf(project.mappings, start + java.slice(start, end).search(/\S|$/));
    return span.end ? `(${project.fileName}:${lines.positionAt(span.start).line + 1})` : frame;
  });
}
