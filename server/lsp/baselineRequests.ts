/** Keeps each open file's baseline: the version whose savepoint it should restore. */
import { fileURLToPath } from 'node:url';
import type { Connection } from 'vscode-languageserver';
import { analyzeText } from '../sources/sluice/analyzeText.ts';
import { isPlanned } from '../analysis/analyze.ts';
import {
  BASELINE_STATUS,
  PARALLELISM_OVERRIDES,
  SET_BASELINE,
  type Baseline,
  type BaselineStatus,
  type SetBaselineParams,
} from '../protocol.ts';
import { compareJobs } from '../restore/compareJobs.ts';
import { overridesBetween, overridesOfImport, type ParallelismOverrides } from '../restore/overrides.ts';
import { ImportError } from '../sources/real/importedJob.ts';
import { code } from '../text/wording.ts';
import type { Editor } from './editor.ts';
import { readAtRevision, watchHead } from './git.ts';
import type { Workspace } from './workspace.ts';

interface Choice extends Pick<BaselineStatus, 'label' | 'problem'> {
  unwatch?: Promise<() => void>;
}

const choices = new Map<string, Choice>();

export const baselineLabel = (uri: string) => choices.get(uri)?.label;

function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

/** Throws `ImportError`. */
async function read(uri: string, baseline: Baseline): Promise<{ label: string; text: string }> {
  if ('text' in baseline) {
    const { importPlan, looksLikePlan } = await import('../sources/plan/importPlan.ts');
    return looksLikePlan(baseline.text) ? { ...baseline, text: importPlan(baseline.text) } : baseline;
  }
  const { revision } = baseline;
  const path = pathOf(uri);
  const text = path && (await readAtRevision(path, revision));
  if (text === undefined) throw new ImportError(`Git does not have this file at ${code(revision)}.`);
  return { label: revision === 'HEAD' ? 'the last commit' : revision, text };
}

async function load(workspace: Workspace, uri: string, baseline: Baseline | undefined, choice: Choice): Promise<void> {
  const found = await (baseline && read(uri, baseline).catch((error: unknown) => error as Error));
  if (choices.get(uri) !== choice) return;
  const { label, text } = found && !(found instanceof Error) ? found : { label: undefined, text: undefined };
  const present = workspace.baselineOf(uri);
  const analysis = text === present?.text ? present : text === undefined ? undefined : analyzeText(text, { rules: [] });
  const usable = analysis?.complete && analysis.plan?.summary.operators ? analysis : undefined;
  const isRelabelled = usable && label !== choice.label;
  choice.label = usable && label;
  choice.problem =
    found instanceof Error
      ? found.message
      : analysis && !usable
        ? `The job in ${label} is empty or has errors.`
        : undefined;
  if (usable !== present || isRelabelled) workspace.setBaseline(uri, usable);
}

function forget(uri: string): void {
  void choices.get(uri)?.unwatch?.then((unwatch) => unwatch());
  choices.delete(uri);
}

function choose(workspace: Workspace, { uri, baseline }: SetBaselineParams): Promise<void> {
  forget(uri);
  if (!workspace.documents.get(uri)) return Promise.resolve();
  const choice: Choice = {};
  const path = baseline && 'revision' in baseline && pathOf(uri);
  if (path) choice.unwatch = watchHead(path, () => void load(workspace, uri, baseline, choice));
  choices.set(uri, choice);
  return load(workspace, uri, baseline, choice);
}

function sidesOf(workspace: Workspace, uri: string) {
  const [old, next] = [workspace.baselineOf(uri), workspace.get(uri)?.analysis];
  return { old: isPlanned(old) ? old : undefined, next: isPlanned(next) && next.complete ? next : undefined };
}

function statusOf(workspace: Workspace, uri: string): BaselineStatus {
  const { old, next } = sidesOf(workspace, uri);
  const { label, problem } = choices.get(uri) ?? {};
  const { restore, headline } = old && next ? compareJobs(old, next) : { restore: undefined, headline: undefined };
  return { label, problem, restore, headline };
}

function overridesFor(workspace: Workspace, uri: string): ParallelismOverrides {
  const { old, next } = sidesOf(workspace, uri);
  if (!next) return { reason: 'The file has errors.' };
  const between = old && overridesBetween(old, next);
  if (between || !old || next.plan.job.imported?.startsWith('rest')) return between ?? overridesOfImport(next);
  return { reason: `No parallelism differs from ${baselineLabel(uri)}.` };
}

/** Sluice's own extension chooses for itself, since it knows whether the folder is trusted. */
export function chooseDefaultBaseline(workspace: Workspace, uri: string, { commands, settings }: Editor): void {
  if (!commands) void choose(workspace, { uri, baseline: settings.gitBaseline ? { revision: 'HEAD' } : undefined });
}

export function handleBaselineRequests(connection: Connection, workspace: Workspace, editor: Editor): void {
  workspace.documents.onDidOpen(({ document }) => chooseDefaultBaseline(workspace, document.uri, editor));
  workspace.documents.onDidClose(({ document }) => forget(document.uri));
  connection.onRequest(SET_BASELINE, async (params) => {
    await choose(workspace, params);
    return statusOf(workspace, params.uri);
  });
  connection.onRequest(BASELINE_STATUS, ({ uri }) => statusOf(workspace, uri));
  connection.onRequest(PARALLELISM_OVERRIDES, ({ uri }) => overridesFor(workspace, uri));
}
