/**
 * Lets a message through only if it is well-formed and comes between `initialize` and `shutdown`. It says which field is
 * wrong but never quotes a message, since that may hold a file with its secrets.
 */
import * as v from 'valibot';
import {
  ErrorCodes,
  Message,
  MessageType,
  StreamMessageReader,
  StreamMessageWriter,
  type MessageStrategy,
  type NotificationMessage,
  type RequestMessage,
} from 'vscode-languageserver/node';
import {
  BASELINE_STATUS,
  PARALLELISM_OVERRIDES,
  PLAN_SNAPSHOT,
  SET_BASELINE,
  SNAPSHOT,
  WHAT_IF_EDITS,
} from '../protocol.ts';

const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const position = v.object({ line: count, character: count });
const range = v.object({ start: position, end: position });
const uri = v.string();
const version = v.number();
const inFile = (more: v.ObjectEntries) => v.object({ textDocument: v.object({ uri }), ...more });
const atCursor = (more: v.ObjectEntries = {}) => inFile({ position, ...more });
const IN_FILE = v.object({ textDocument: v.object({ uri }) });
const HAS_ID = v.object({ id: v.union([v.number(), v.string()]) });

const PARAMS = new Map<string, v.GenericSchema>(
  Object.entries({
    initialize: v.object({ capabilities: v.object({}) }),
    'textDocument/didOpen': v.object({ textDocument: v.object({ uri, version, text: v.string() }) }),
    'textDocument/didChange': v.object({
      textDocument: v.object({ uri, version }),
      contentChanges: v.array(v.object({ text: v.string(), range: v.optional(range), rangeLength: v.optional(count) })),
    }),
    'textDocument/didClose': IN_FILE,
    'textDocument/didSave': IN_FILE,
    'textDocument/hover': atCursor(),
    'textDocument/completion': atCursor(),
    'textDocument/definition': atCursor(),
    'textDocument/references': atCursor({ context: v.object({}) }),
    'textDocument/documentHighlight': atCursor(),
    'textDocument/prepareRename': atCursor(),
    'textDocument/rename': atCursor({ newName: v.string() }),
    'textDocument/documentSymbol': IN_FILE,
    'textDocument/foldingRange': IN_FILE,
    'textDocument/semanticTokens/full': IN_FILE,
    'textDocument/inlayHint': inFile({ range }),
    'textDocument/codeLens': IN_FILE,
    'textDocument/codeAction': inFile({ range, context: v.object({ only: v.nullish(v.array(v.string())) }) }),
    'textDocument/formatting': IN_FILE,
    'workspace/didChangeConfiguration': v.object({}),
    'workspace/executeCommand': v.object({
      arguments: v.tuple([uri, version, v.array(v.object({ range, newText: v.string() }))]),
    }),
    [SNAPSHOT.method]: v.object({ uri }),
    [PLAN_SNAPSHOT.method]: v.object({ text: v.string() }),
    [WHAT_IF_EDITS.method]: v.object({ uri, whatIf: v.object({ config: v.object({}), parallelism: v.object({}) }) }),
    [SET_BASELINE.method]: v.object({
      uri,
      baseline: v.nullish(
        v.union([v.object({ revision: v.string() }), v.object({ label: v.string(), text: v.string() })]),
      ),
    }),
    [BASELINE_STATUS.method]: v.object({ uri }),
    [PARALLELISM_OVERRIDES.method]: v.object({ uri }),
  }),
);

const LAST_ANSWERS_MILLISECONDS = 1000;

/** The end of the input must not close the connection while messages still wait for their answers. */
class Reader extends StreamMessageReader {
  protected override fireClose(): void {}
}

export class Gate implements MessageStrategy {
  readonly reader = new Reader(process.stdin);
  readonly writer = new StreamMessageWriter(process.stdout);
  phase: 'new' | 'running' | 'shutDown' = 'new';

  /** `onLostChange` hears of a file that the editor has changed in a way that could not be read. */
  constructor(private readonly onLostChange: (uri: string) => void) {
    this.reader.onError(() => this.refuse(null, ErrorCodes.ParseError, 'A message could not be read as JSON-RPC.'));
    process.stdin.once('end', () => {
      const leave = () => process.exit(this.phase === 'shutDown' ? 0 : 1);
      process.once('beforeExit', leave);
      setTimeout(leave, LAST_ANSWERS_MILLISECONDS).unref();
    });
  }

  private send(message: object): void {
    this.writer.write({ jsonrpc: '2.0', ...message }).catch(() => undefined);
  }

  private refuse(id: RequestMessage['id'], code: number, message: string): void {
    this.send({ id, error: { code, message } });
  }

  private objectionTo({ method, params }: RequestMessage | NotificationMessage): [number, string] | undefined {
    if (method === 'exit') return undefined;
    if (this.phase === 'shutDown') return [ErrorCodes.InvalidRequest, 'The server has been shut down.'];
    if (this.phase === 'new' && method !== 'initialize')
      return [ErrorCodes.ServerNotInitialized, 'The first request must be `initialize`.'];
    if (this.phase === 'running' && method === 'initialize')
      return [ErrorCodes.InvalidRequest, 'The server is initialized already.'];
    const [issue] = v.safeParse(PARAMS.get(method) ?? v.unknown(), params, { abortEarly: true }).issues ?? [];
    return (
      issue && [ErrorCodes.InvalidParams, `\`${v.getDotPath(issue) ?? 'params'}\` is missing or wrong in ${method}.`]
    );
  }

  handleMessage(message: Message, next: (message: Message) => void | Promise<void>): void | Promise<void> {
    if (Message.isResponse(message)) return next(message);
    const isRequest = Message.isRequest(message);
    if (!isRequest && !Message.isNotification(message)) {
      const id = v.is(HAS_ID, message) ? message.id : null;
      return this.refuse(id, ErrorCodes.InvalidRequest, 'This is no request, notification or response.');
    }
    const objection = this.objectionTo(message);
    if (!objection) {
      if (isRequest && message.method === 'initialize') this.phase = 'running';
      if (isRequest && message.method === 'shutdown') this.phase = 'shutDown';
      return next(message);
    }
    if (isRequest) return this.refuse(message.id, ...objection);
    if (this.phase !== 'running') return undefined;
    const { method, params } = message;
    if (method === 'textDocument/didChange' && v.is(IN_FILE, params)) this.onLostChange(params.textDocument.uri);
    return this.send({
      method: 'window/logMessage',
      params: { type: MessageType.Error, message: `${objection[1]} The message was left out.` },
    });
  }
}
