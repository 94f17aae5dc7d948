/** Remembers which baseline each file has, and tells the server whenever it needs telling. */
import { EventEmitter, Uri, workspace, type ExtensionContext } from 'vscode';
import { SET_BASELINE, type Baseline, type BaselineStatus } from '../../../server/protocol.ts';
import type { Server } from '../server.ts';
import { nameOfFile, readFile } from './files.ts';

/** A file is read afresh each time. A cluster or a jar is kept as the text that it gave. */
export type Choice = Baseline | { file: string } | 'none';

const keyOf = (uri: string) => `baseline ${uri}`;

export class Baselines {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** The files whose baseline the running server has been told. */
  private readonly told = new Set<string>();
  private readonly unreadable = new Map<string, string>();

  constructor(
    private readonly context: ExtensionContext,
    private readonly server: Server,
  ) {
    const tell = (uri: string) => void this.tell(uri).catch(() => this.told.delete(uri));
    const tellAll = () => [...this.told].forEach(tell);
    context.subscriptions.push(
      this.changed,
      // Only then is the server sure to have the file.
      server.onAnalyzed(({ uri }) => this.told.has(uri) || tell(uri)),
      server.onStarted(() => this.told.clear()),
      workspace.onDidCloseTextDocument(({ uri }) => this.told.delete(uri.toString())),
      workspace.onDidGrantWorkspaceTrust(tellAll),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('sluice.restoreCheck') && tellAll()),
      workspace.onDidSaveTextDocument((saved) => {
        for (const uri of this.told) {
          const choice = this.choiceFor(uri);
          if (typeof choice === 'object' && 'file' in choice && choice.file === saved.uri.toString()) tell(uri);
        }
      }),
    );
  }

  choiceFor(uri: string): Choice | undefined {
    return this.context.workspaceState.get<Choice>(keyOf(uri));
  }

  /** Why the chosen file could not be sent. */
  problemWith(uri: string): string | undefined {
    return this.unreadable.get(uri);
  }

  /** Unset: as the settings say. */
  async choose(uri: string, choice: Choice | undefined): Promise<BaselineStatus> {
    await this.context.workspaceState.update(keyOf(uri), choice);
    return this.tell(uri);
  }

  private async resolve(uri: string): Promise<Baseline | undefined> {
    const usesGit = workspace.getConfiguration('sluice').get('restoreCheck.baseline') === 'git';
    const choice = this.choiceFor(uri) ?? (usesGit ? { revision: 'HEAD' } : 'none');
    if (choice === 'none') return undefined;
    if ('file' in choice)
      return { label: nameOfFile(Uri.parse(choice.file)), text: await readFile(Uri.parse(choice.file)) };
    // A repository's own configuration can make git run commands.
    if ('revision' in choice && !workspace.isTrusted) throw new Error('Git is read only in a trusted folder.');
    return choice;
  }

  private async tell(uri: string): Promise<BaselineStatus> {
    this.told.add(uri);
    this.unreadable.delete(uri);
    const baseline = await this.resolve(uri).catch((error: Error) => void this.unreadable.set(uri, error.message));
    const status = await this.server.client.sendRequest(SET_BASELINE, { uri, baseline });
    this.changed.fire();
    return { ...status, problem: this.problemWith(uri) ?? status.problem };
  }
}
