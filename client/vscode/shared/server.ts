import { EventEmitter, workspace, type Event, type ExtensionContext } from 'vscode';
import { LanguageClient, LSPErrorCodes, ResponseError, State, TransportKind } from 'vscode-languageclient/node';
import { ANALYZED, TRUST_GRANTED, type AnalyzedParams, type ClientOptions } from '../../../server/protocol.ts';

/** For a message that may be lost while the server is down, since it is told everything again when it starts. */
export const whileDown = () => undefined;

/** Without this, the server would get the error's message behind "Request ... failed". */
export const asAnswer = <T>(work: Promise<T>) =>
  work.catch((error: Error) => new ResponseError(LSPErrorCodes.RequestFailed, error.message));

export interface Server {
  client: LanguageClient;
  /** A file has new diagnostics, and so a new plan. */
  onAnalyzed: Event<AnalyzedParams>;
  /** The server has started, for the first time or after a crash, and knows nothing but the open files. */
  onStarted: Event<void>;
}

/** `keptBaselines` is asked at every start of the server. */
export function createServer(context: ExtensionContext, keptBaselines: () => ClientOptions['baselines']): Server {
  const client = new LanguageClient(
    'sluice',
    'Sluice',
    { module: context.asAbsolutePath('dist/cli.cjs'), args: ['lsp'], transport: TransportKind.stdio },
    {
      documentSelector: [{ language: 'sluice' }],
      // The old side of a diff would otherwise repeat the file's findings in the Problems view.
      middleware: { handleDiagnostics: (uri, diagnostics, next) => next(uri, uri.scheme === 'git' ? [] : diagnostics) },
      synchronize: { configurationSection: 'sluice' },
      initializationOptions: (): ClientOptions => ({
        commands: true,
        trusted: workspace.isTrusted,
        baselines: keptBaselines(),
      }),
    },
  );
  const analyzed = new EventEmitter<AnalyzedParams>();
  const started = new EventEmitter<void>();
  context.subscriptions.push(
    analyzed,
    started,
    client.onNotification(ANALYZED, (params) => analyzed.fire(params)),
    workspace.onDidGrantWorkspaceTrust(() => client.sendNotification(TRUST_GRANTED).catch(whileDown)),
    client.onDidChangeState(({ newState }) => newState === State.Running && started.fire()),
  );
  return { client, onAnalyzed: analyzed.event, onStarted: started.event };
}
