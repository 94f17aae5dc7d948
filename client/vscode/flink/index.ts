import { commands, window, type ExtensionContext, type Uri } from 'vscode';
import { JobError } from '../../../server/export/java/jobError.ts';
import { plain } from '../shared/messages.ts';
import { isTrusted } from '../shared/jvm.ts';
import { Faults, openJob, showProblems, type OpenJob } from './jobs.ts';
import { Runner } from './runner.ts';

export function registerFlink(context: ExtensionContext): void {
  const faults = new Faults();
  const runner = new Runner();

  const register = (name: string, runsCode: boolean, work: (job: OpenJob) => Promise<void>) =>
    commands.registerCommand(name, async (target?: string | Uri) => {
      const job = runsCode && !isTrusted() ? undefined : await openJob(target);
      if (!job) return;
      try {
        await work(job);
      } catch (error) {
        if (!(error instanceof JobError)) return void window.showErrorMessage(plain((error as Error).message));
        faults.show(job, error);
        showProblems(error.message);
      }
    });

  const building = (work: (job: OpenJob) => Promise<void>) => async (job: OpenJob) => {
    if (!job.analysis.valid) return showProblems('The job has errors, for which Flink would not take it.');
    faults.clear();
    await work(job);
  };

  context.subscriptions.push(
    faults,
    runner,
    commands.registerCommand('sluice.stop', () => runner.stop()),
    register(
      'sluice.run',
      true,
      building((job) => runner.run(job)),
    ),
    register(
      'sluice.runOnCluster',
      true,
      building(async (job) => (await import('./submitJob.ts')).submitJob(context, job)),
    ),
    register('sluice.verify', true, async (job) => (await import('./verifyJob.ts')).verifyJob(job)),
    register(
      'sluice.export',
      false,
      building(async (job) => (await import('./commands.ts')).exportJob(job)),
    ),
  );
}
