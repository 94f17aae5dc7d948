import type { SourceFile, Span } from '../../grammar/syntax.ts';
import { optionNode, placeOf, stepOf, type Program } from '../compile/program.ts';
import type { Report, Severity } from '../findings.ts';
import { isFromPlan } from '../flink/job.ts';
import type { JobVertex } from '../flink/jobGraph.ts';
import type { Plan } from '../flink/plan.ts';
import type { Rejection } from '../flink/rejections.ts';
import type { StreamNode } from '../flink/streamGraph.ts';

/** A file, compiled and planned. */
export interface Planned {
  text: string;
  syntax: SourceFile;
  program: Program;
  plan: Plan;
  rejections: Rejection[];
  /** Everything compiled, so nothing is missing from the plan. */
  complete: boolean;
}

export interface RuleContext extends Planned {
  /** The version of the job whose savepoint this one should restore. */
  baseline?: Planned;
}

export interface Rule {
  code: string;
  severity: Severity;
  /** One line, for lists. */
  summary: string;
  /** Markdown for the manual: when it fires, what it costs, what to do. */
  explanation: string;
  /** A file that has the finding. The manual shows it, and the tests run it and every fix that it offers. */
  example: string;
  /** For the example: the older version of it. */
  exampleBaseline?: string;
  /** Unset for what the compiler reports itself. */
  check?(context: RuleContext): Iterable<Report>;
}

export function rejectionsOf<Type extends Rejection['type']>({ rejections }: Planned, type: Type) {
  return rejections.filter((rejection): rejection is Rejection & { type: Type } => rejection.type === type);
}

/** The option `key` of the operator's step if it is written there, else the step's name. */
export function spanOf(program: Program, node: StreamNode, key?: string): Span {
  const step = stepOf(program, node.transformation);
  return (key === undefined ? undefined : optionNode(step.node, key)) ?? placeOf(step);
}

/** Whether the task's parallelism and max parallelism are facts: not left to the scheduler, nor missing from an import. */
export function hasKnownKeyGroups(
  { job }: Plan,
  { parallelismSetBy, maxParallelismOrigin, parallelism, maxParallelism }: JobVertex,
): boolean {
  const isGuess = maxParallelismOrigin === 'derived' && isFromPlan(job);
  return parallelismSetBy !== 'adaptiveBound' && !isGuess && parallelism <= maxParallelism;
}
