import { EventEmitter, type Event, type ExtensionContext } from 'vscode';
import { LanguageClient, State, TransportKind } from 'vscode-languageclient/node';
import { ANALYZED, type AnalyzedParams, type ClientOptions } from '../../server/protocol.ts';

export interface Server {
  client: LanguageClient;
  /** A file has new diagnostics, and so a new plan. */
  onAnalyzed: Event<AnalyzedParams>;
  /** The server has started, for the first time or after a crash, and knows nothing but the open files. */
  onStarted: Event<void>;
}

export function createServer(context: ExtensionContext): Server {
  const client = new LanguageClient(
    'sluice',
    'Sluice',
    { module: context.asAbsolutePath('dist/cli.cjs'), args: ['lsp'], transport: TransportKind.stdio },
    {
      documentSelector: [{ language: 'sluice' }],
      // The old side of a diff would otherwise repeat the file's findings in the Problems view.
      middleware: { handleDiagnostics: (uri, diagnostics, next) => next(uri, uri.scheme === 'git' ? [] : diagnostics) },
      synchronize: { configurationSection: 'sluice' },
      initializationOptions: { commands: true } satisfies ClientOptions,
    },
  );
  const analyzed = new EventEmitter<AnalyzedParams>();
  const started = new EventEmitter<void>();
  context.subscriptions.push(
    analyzed,
    started,
    client.onNotification(ANALYZED, (params) => analyzed.fire(params)),
    client.onDidChangeState(({ newState }) => newState === State.Running && started.fire()),
  );
  return { client, onAnalyzed: analyzed.event, onStarted: started.event };
}
