import { window, type Uri } from 'vscode';
import type { ImportedJob } from '../../../server/sources/real/importedJob.ts';
import { importJar } from '../../jvm/importJar.ts';
import { SeveralJobs } from '../../jvm/jarJobs.ts';
import { withJvm } from '../flink/host.ts';
import { nameOfFile } from './files.ts';
import { plain } from './messages.ts';

/** Split at spaces, except inside quotes. */
const wordsOf = (line: string) =>
  (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));

/** Gives the job's number. */
async function chooseJob(title: string, { names, mayHaveMore }: SeveralJobs): Promise<string | undefined> {
  const next = { label: 'The next job', detail: 'The program runs on as if the jobs above had finished.' };
  const items = [...names.map((name) => ({ label: plain(name) })), ...(mayHaveMore ? [next] : [])];
  const chosen = await window.showQuickPick(items, { title, placeHolder: "Which of the program's jobs?" });
  return chosen && String(items.indexOf(chosen) + 1);
}

/** Unset if the user gives up. */
export async function jobFromJar(jar: Uri): Promise<ImportedJob | undefined> {
  const title = plain(`Import ${nameOfFile(jar)}`);
  const ask = (prompt: string) => window.showInputBox({ title, prompt, ignoreFocusOut: true });
  const className = await ask("The main class, which is run up to execute(). Leave it empty for the manifest's.");
  const args = className === undefined ? undefined : await ask("The program's arguments, if any.");
  if (args === undefined) return undefined;
  const options = { className: className!.trim() || undefined, args: wordsOf(args) };
  const read = (job?: string) => withJvm(title, (host) => importJar(jar.fsPath, { ...options, job }, host));
  return read().catch(async (error: unknown) => {
    if (!(error instanceof SeveralJobs)) throw error;
    const job = await chooseJob(title, error);
    return job === undefined ? undefined : read(job);
  });
}
