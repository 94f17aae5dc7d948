import assert from 'node:assert/strict';
import { findJdk } from '../../client/jvm/jdk.ts';
import { runProgram, type Conversation } from '../../client/jvm/program.ts';
import { HOST } from './host.ts';

/** Every answer of a program, which must end well. */
export async function answersOf<Answer>(
  classPath: string[],
  program: string,
  conversation: Pick<Conversation<Answer>, 'requests' | 'answer' | 'jvmFlags'>,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  const said: string[] = [];
  const status = await runProgram(await findJdk(HOST), classPath, program, {
    ...conversation,
    onLine: (line) => said.push(line),
    onAnswer: (answer) => answers.push(answer),
  });
  assert.equal(status, 0, `After ${answers.length} answers:\n${said.slice(0, 40).join('\n')}`);
  return answers;
}
