import type { SourceFile } from '../../../../grammar/syntax.ts';
import type { Planned } from '../../../findings/rule.ts';
import type { Program } from './program.ts';

/** A file, compiled and planned. */
export interface PlannedText extends Planned {
  text: string;
  syntax: SourceFile;
  program: Program;
}
