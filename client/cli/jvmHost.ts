/** Running Java from a terminal: progress on standard error, and Ctrl+C. */
import { constants } from 'node:os';
import { printable, UnsupportedRelease, UsageError } from '../../server/service.ts';
import { JvmError, type JvmHost } from '../jvm/host.ts';

const SECONDS_BETWEEN_LOG_LINES = 10;

export interface TerminalHost extends JvmHost {
  /** A line on standard error that stays. */
  say: (line: string) => void;
}

function progressOn(stream: NodeJS.WriteStream): Pick<TerminalHost, 'progress' | 'say'> & { clear: () => void } {
  const clear = () => void (stream.isTTY && stream.write('\r\x1b[K'));
  let last = { step: '', at: 0 };
  return {
    clear,
    say(line) {
      clear();
      stream.write(`${printable(line)}\n`);
    },
    progress(step, detail) {
      const text = printable(detail ? `${step}: ${detail}` : `${step}...`);
      if (stream.isTTY) return void stream.write(`\r\x1b[K${text.slice(0, (stream.columns || 80) - 1)}`);
      if (step === last.step && Date.now() - last.at < SECONDS_BETWEEN_LOG_LINES * 1000) return;
      last = { step, at: Date.now() };
      stream.write(`${text}\n`);
    },
  };
}

/** A signal stops the work; if that does not end well by itself, the process ends once its children have. */
export async function withTerminalHost<T>(work: (host: TerminalHost) => Promise<T>): Promise<T> {
  const { clear, ...terminal } = progressOn(process.stderr);
  const stopped = new AbortController();
  const stop = (signal: NodeJS.Signals) => {
    process.exitCode = 128 + constants.signals[signal];
    stopped.abort();
  };
  process.once('SIGINT', stop).once('SIGTERM', stop);
  try {
    return await work({ ...terminal, signal: stopped.signal }).finally(clear);
  } catch (error) {
    if (stopped.signal.aborted) process.exit();
    throw error instanceof JvmError || error instanceof UnsupportedRelease
      ? new UsageError(printable(error.message))
      : error;
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}
