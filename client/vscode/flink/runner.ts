/** Runs one job at a time on a local cluster. */
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { commands, StatusBarAlignment, window, type Disposable } from 'vscode';
import { count } from '../../../server/service.ts';
import { outcomeText, runLocally } from '../../jvm/runLocally.ts';
import { plain } from '../shared/messages.ts';
import { toolSettings } from '../shared/jvm.ts';
import type { OpenJob } from './jobs.ts';
import { JobTerminal } from './jobTerminal.ts';

/** An extension's terminal never pushes back, so a job that prints without pause would flood the editor. */
const CHARACTERS_PER_MS = 250;

export class Runner implements Disposable {
  private terminal: JobTerminal | undefined;
  private ended: Promise<unknown> = Promise.resolve();
  private readonly item = window.createStatusBarItem('sluice.running', StatusBarAlignment.Left);

  constructor() {
    Object.assign(this.item, { name: 'Sluice Running Job', command: 'sluice.stop', tooltip: 'Stop the job' });
  }

  /** A job that is still running is stopped first. */
  run(job: OpenJob): Promise<void> {
    this.stop();
    this.terminal?.dispose();
    const terminal = (this.terminal = new JobTerminal(basename(job.path)));
    const running = this.ended.then(() => this.runIn(terminal, job));
    this.ended = running.catch(() => undefined);
    return running;
  }

  private async runIn(terminal: JobTerminal, job: OpenJob): Promise<void> {
    const { signal } = terminal;
    const progress = (step: string, detail?: string) => terminal.progress(detail ? `${step}: ${detail}` : `${step}...`);
    const showState = (icon: string) => (this.item.text = `$(${icon}) ${plain(basename(job.path))}`);
    showState('loading~spin');
    this.item.show();
    await commands.executeCommand('setContext', 'sluice.running', true);
    try {
      const listener = {
        onStarted(webUi: string, slots: number) {
          showState('debug-stop');
          terminal.say(`Running in ${count(slots, 'slot')}; Ctrl+C stops it. Web UI: ${webUi}`);
        },
        onOutput(text: string) {
          terminal.write(text);
          return setTimeout(text.length / CHARACTERS_PER_MS);
        },
        onMessage: (line: string) => terminal.write(`${line}\n`),
      };
      const outcome = await runLocally(job, listener, { ...toolSettings(), signal, progress });
      terminal.say(outcomeText(outcome), outcome.event === 'failed');
    } catch (error) {
      if (signal.aborted) return terminal.say('Stopped.');
      terminal.say((error as Error).message, true);
      throw error;
    } finally {
      this.item.hide();
      await commands.executeCommand('setContext', 'sluice.running', false);
    }
  }

  stop(): void {
    this.terminal?.stop();
  }

  dispose(): void {
    this.stop();
    this.item.dispose();
  }
}
