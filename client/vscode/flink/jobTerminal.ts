/** A terminal that shows a running job, in which Ctrl+C stops it, as closing it does. */
import { EventEmitter, ThemeIcon, window, type Terminal } from 'vscode';

/** Control characters would act on the terminal. */
const inert = (text: string) => text.replace(/[^\P{Cc}\t\n]/gu, '\uFFFD');

export class JobTerminal {
  private readonly stopped = new AbortController();
  readonly signal = this.stopped.signal;
  private readonly written = new EventEmitter<string>();
  private readonly terminal: Terminal;
  /** What is written before the terminal opens would be lost. */
  private pending: string | undefined = '';
  private showsProgress = false;

  constructor(name: string) {
    const open = () => {
      this.written.fire(this.pending ?? '');
      this.pending = undefined;
    };
    this.terminal = window.createTerminal({
      name,
      iconPath: new ThemeIcon('play'),
      pty: {
        onDidWrite: this.written.event,
        open,
        close: () => this.stop(),
        handleInput: (typed: string) => typed.includes('\x03') && this.stop(),
      },
    });
    this.terminal.show(true);
  }

  write(text: string): void {
    const data = (this.showsProgress ? '\r\x1b[K' : '') + text.replace(/\r?\n/g, '\r\n');
    this.showsProgress = false;
    if (this.pending === undefined) this.written.fire(data);
    else this.pending += data;
  }

  /** Sluice's own words, set apart from the job's. */
  say(line: string, isError = false): void {
    this.write(`\x1b[${isError ? 31 : 1}m${inert(line)}\x1b[0m\n`);
  }

  /** One line, without wrapping, which the next text replaces. */
  progress(text: string): void {
    this.write(`\x1b[?7l\x1b[2m${inert(text)}\x1b[0m\x1b[?7h`);
    this.showsProgress = true;
  }

  stop(): void {
    this.stopped.abort();
  }

  dispose(): void {
    this.terminal.dispose();
  }
}
