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
import { IN_FILE, PARAMS } from './schemas.ts';

const HAS_ID = v.object({ id: v.union([v.number(), v.string()]) });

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
