import type { SourceFile, Span } from '../../../grammar/syntax.ts';
import { optionNode, placeOf, stepOf, type Program } from './compile/program.ts';
import type { Planned, Rule } from '../../findings/rule.ts';
import type { TextReport } from './compile/textReport.ts';
import type { StreamNode } from '../../flink/streamGraph.ts';

/** A file, compiled and planned. */
export interface PlannedText extends Planned {
  text: string;
  syntax: SourceFile;
  program: Program;
}

export interface TextContext extends PlannedText {
  /** TRANSITION: text checks need no baseline. */
  baseline?: PlannedText;
}

/** TRANSITION: a rule that has not moved to subjects and changes yet. */
export interface TextRule extends Rule {
  checkText?: (context: TextContext) => Iterable<TextReport>;
}

/** The option `key` of the operator's step if it is written there, else the step's name. */
export function spanOf(program: Program, node: StreamNode, key?: string): Span {
  const step = stepOf(program, node.transformation);
  return (key === undefined ? undefined : optionNode(step.node, key)) ?? placeOf(step);
}
