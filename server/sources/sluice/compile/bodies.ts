/** The user's Java in a file, with its place. */
import type * as S from '../../../../grammar/syntax.ts';
import type { Program, StepCall } from './program.ts';
import { optionNode } from '../../../../grammar/walk.ts';
import { resolved } from './constants.ts';
import { masked } from '../../../text/javaText.ts';

export interface Body {
  code: string;
  /** Of `code` in the file. */
  offset: number;
}

export function slice({ code, offset }: Body, start: number, end = code.length): Body {
  const part = code.slice(start, end);
  return { code: part.trim(), offset: offset + start + part.length - part.trimStart().length };
}

/** Without what would end the call around it: a final comment or semicolon. Unset when nothing is left. */
function bodyOf(java: S.Java): Body | undefined {
  const code = masked(java.code);
  let end = code.length;
  while (end > 0 && /[\s;]/.test(code.charAt(end - 1))) end--;
  return end ? slice({ code: java.code, offset: java.codeStart }, 0, end) : undefined;
}

export const stepBody = ({ node }: StepCall) => node.java && bodyOf(node.java);

/** A literal call chain, rather than the argument of the step's own call. */
export const isChain = (body: Body | undefined) => body !== undefined && /^\s*(?:\$1\s*)?\./.test(masked(body.code));

/** The step's body, if it is such a chain. */
export function chainBody(call: StepCall): Body | undefined {
  const body = stepBody(call);
  return isChain(body) ? body : undefined;
}

function javaIn(program: Program, written: S.Value | undefined): Body | undefined {
  const value = resolved(program, written);
  return value?.type === 'java' ? bodyOf(value) : undefined;
}

export function optionBody(program: Program, call: StepCall, key: 'returns' | 'watermarks' | 'state') {
  return javaIn(program, optionNode(call.node, key)?.value);
}

/** The `OutputTag` that `outputs` gives a side output. */
export function tagBody(program: Program, call: StepCall, tag: string): Body | undefined {
  const outputs = resolved(program, optionNode(call.node, 'outputs')?.value);
  return outputs?.type === 'options' ? javaIn(program, optionNode({ options: outputs }, tag)?.value) : undefined;
}

/** Every body of the file, one a line. */
export function allJava({ calls }: Program): string {
  return calls
    .flatMap((call) => {
      if (call.type !== 'step') return [];
      const { returns, watermarks, state, outputs } = call.options;
      return [call.node.java?.code, returns, watermarks, state, ...(outputs?.values() ?? [])];
    })
    .filter(Boolean)
    .join('\n');
}
