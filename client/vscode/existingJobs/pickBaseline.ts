import { window, type ExtensionContext, type TextDocument } from 'vscode';
import { writeSluice } from '../../../server/export/sluice/writeSluice.ts';
import { masked } from '../../../server/text/secrets.ts';
import type { Baselines, Choice } from './baselines.ts';
import { jobFromCluster } from './clusters.ts';
import { isJar, nameOfFile } from './files.ts';
import { importUri } from './imports.ts';
import { activeJob, plain } from './messages.ts';

async function fromRevision(): Promise<Choice | undefined> {
  const revision = (
    await window.showInputBox({ title: 'Git Revision', prompt: 'A tag, a branch or a commit.' })
  )?.trim();
  return revision ? { revision } : undefined;
}

async function fromFile({ uri: near }: TextDocument): Promise<Choice | undefined> {
  const filters = { 'Jobs, plans and jars': ['sluice', 'json', 'txt', 'jar'], 'All files': ['*'] };
  const defaultUri = near.scheme === 'untitled' ? undefined : near;
  const [uri] = (await window.showOpenDialog({ title: 'Choose a Baseline', filters, defaultUri })) ?? [];
  if (!uri || !isJar(uri)) return uri && { file: uri.toString() };
  const text = await importUri(uri);
  return text ? { label: nameOfFile(uri), text } : undefined;
}

async function fromCluster(context: ExtensionContext): Promise<Choice | undefined> {
  const job = await jobFromCluster(context);
  return job && { label: `the job "${masked(job.name ?? '')}" on its cluster`, text: writeSluice(job) };
}

export async function pickBaseline(context: ExtensionContext, baselines: Baselines): Promise<void> {
  const document = activeJob();
  const ways: { label: string; choose: () => Promise<Choice | undefined> | Choice }[] = [
    { label: '$(git-commit) The last commit', choose: () => ({ revision: 'HEAD' }) },
    { label: '$(tag) A git tag, branch or commit…', choose: fromRevision },
    { label: '$(file) A .sluice file, plan or jar…', choose: () => fromFile(document) },
    { label: '$(server) A job on a cluster…', choose: () => fromCluster(context) },
    {
      label: '$(pin) This file as it is now',
      choose: () => ({ label: 'the pinned version', text: document.getText() }),
    },
    { label: '$(circle-slash) None', choose: () => 'none' },
  ];
  const way = await window.showQuickPick(ways, {
    title: 'Savepoint Baseline',
    placeHolder: 'Which version wrote the savepoint?',
  });
  const choice = await way?.choose();
  if (!choice) return;
  const uri = document.uri.toString();
  const former = baselines.choiceFor(uri);
  const { label, problem, restore, headline = '' } = await baselines.choose(uri, choice);
  if (problem) {
    await baselines.choose(uri, former);
    throw new Error(`The baseline stays as it was. ${problem}`);
  }
  const show = restore === 'fails' ? window.showWarningMessage : window.showInformationMessage;
  if (label) void show(plain(`The baseline is now ${label}. ${headline}`));
}
