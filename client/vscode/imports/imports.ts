/** The import commands. Each but the paste opens a new, unsaved file, so nothing is overwritten. */
import { Range, Uri, window, workspace, WorkspaceEdit, type ExtensionContext, type TextDocument } from 'vscode';
import { looksLikePlan, readPlan, SeveralJobs, writeSluice, type ImportedJob } from '../../../server/service.ts';
import { importJar } from '../../jvm/importJar.ts';
import { showUnsavedJob, tickStep } from '../shared/newJob.ts';
import { jobFromCluster } from '../clusters/clusters.ts';
import { isJar, nameOfFile } from '../shared/files.ts';
import { readFile } from '../shared/readFile.ts';
import { askForJarJob, askForProgram } from '../jobs/jars.ts';
import { withJvm } from '../shared/jvm.ts';

async function show(content: string | undefined): Promise<void> {
  if (!content) return;
  await showUnsavedJob(content);
  await tickStep('hasImported');
}

async function jobFromJar(jar: Uri): Promise<ImportedJob | undefined> {
  const title = `Import ${nameOfFile(jar)}`;
  const program = await askForProgram(title);
  if (!program) return undefined;
  const read = (job?: string) =>
    withJvm(title, (host) => importJar(jar.fsPath, { ...program, job, isInEditor: true }, host));
  return read().catch(async (error: unknown) => {
    if (!(error instanceof SeveralJobs)) throw error;
    const job = await askForJarJob(title, error);
    return job === undefined ? undefined : read(job);
  });
}

/** Unset if the user gives up. */
async function importUri(uri: Uri): Promise<string | undefined> {
  try {
    const job = isJar(uri) ? await jobFromJar(uri) : readPlan(await readFile(uri));
    return job && writeSluice(job);
  } catch (error) {
    throw new Error(`Cannot import ${nameOfFile(uri)}. ${(error as Error).message}`, { cause: error });
  }
}

async function chooseFile(): Promise<Uri | undefined> {
  const open = window.activeTextEditor?.document;
  if (open && looksLikePlan(open.getText())) return open.uri;
  const filters = { 'Plans and jars': ['json', 'txt', 'jar'], 'All files': ['*'] };
  return (await window.showOpenDialog({ title: 'Import a Plan or Jar', openLabel: 'Import', filters }))?.[0];
}

export async function importFile(given: unknown): Promise<void> {
  const uri = given instanceof Uri ? given : await chooseFile();
  await show(uri && (await importUri(uri)));
}

export async function importCluster(context: ExtensionContext): Promise<void> {
  const job = await jobFromCluster(context);
  await show(job && writeSluice(job));
}

/** Replaces a document that holds nothing but a plan with its job. */
export async function importPasted(document: TextDocument): Promise<void> {
  const text = document.getText();
  if (!looksLikePlan(text)) return;
  const edit = new WorkspaceEdit();
  const whole = new Range(document.positionAt(0), document.positionAt(text.length));
  edit.replace(document.uri, whole, writeSluice(readPlan(text)));
  if (!(await workspace.applyEdit(edit))) return;
  const editor = window.activeTextEditor;
  if (editor?.document === document) editor.revealRange(new Range(0, 0, 0, 0));
  window.setStatusBarMessage('Sluice imported the plan. Undo brings the pasted text back.', 8000);
}
