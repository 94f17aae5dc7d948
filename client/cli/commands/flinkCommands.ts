import { Option, type Command } from 'commander';
import { ACCESS_HELP } from '../../cluster/accessHelp.ts';
import { withAnalysisFlags, type AnalysisFlags } from '../analysisFlags.ts';
import type { RunFlags } from './run.ts';
import type { VerifyFlags } from './verify.ts';

export function addFlinkCommands(program: Command): void {
  withAnalysisFlags(program.command('export'))
    .description('write the job as a Maven project')
    .argument('<file>')
    .requiredOption('--out <folder>', 'where to write it')
    .action(async (file: string, flags: AnalysisFlags & { out: string }) =>
      (await import('./export.ts')).exportJob(file, flags),
    );

  withAnalysisFlags(program.command('run'))
    .description('build the job and run it on a local cluster (needs a JDK and Maven)')
    .argument('<file>')
    .option('--on <url>', 'submit it to the session cluster with this REST address instead')
    .option('--no-slot-check', 'with --on: submit without enough free slots, for a cluster that adds TaskManagers')
    .addHelpText('after', ACCESS_HELP)
    .action(async (file: string, flags: RunFlags) => (await import('./run.ts')).run(file, flags));

  withAnalysisFlags(program.command('verify'))
    .description("hold the prediction against Flink's own planner (needs a JDK and Maven)")
    .argument('<file-or-folder...>')
    .addOption(new Option('--format <format>', 'how to print the result').choices(['text', 'json']).default('text'))
    .action(async (paths: string[], flags: VerifyFlags) => (await import('./verify.ts')).verify(paths, flags));
}
