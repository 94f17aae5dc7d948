import type * as S from '../../../../grammar/syntax.ts';
import type { Program } from './program.ts';
import { wordIn } from './values.ts';

export function constantIn({ definitions }: Program, value: S.Value | undefined): S.Const | undefined {
  const word = wordIn(value);
  const target = word && definitions.get(word.text.normalize())?.target;
  return word && target?.type === 'const' && target.end <= word.start ? target : undefined;
}

/** The value that a constant stands for, or else the value itself. */
export function resolved(program: Program, value: S.Value | undefined): S.Value | undefined {
  for (let constant; (constant = constantIn(program, value));) value = constant.value;
  return value;
}
