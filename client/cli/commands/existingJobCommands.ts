import { InvalidArgumentError, Option, type Command } from 'commander';
import { ACCESS_HELP } from '../../cluster/accessHelp.ts';
import { withAnalysisFlags } from '../analysisFlags.ts';
import type { DiffFlags } from './diff.ts';
import type { ImportFlags } from './import.ts';

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError('It takes a number of seconds.');
}

function withRealJobFlags(command: Command): Command {
  return withAnalysisFlags(command)
    .argument('[args...]', "after --: the arguments of a jar's program")
    .option('--job <which>', "a cluster's job by id or name, or a jar's by number or name (default: the only one)")
    .option('--timeout <seconds>', 'how long to wait for each answer of a cluster (default: 15)', seconds)
    .option('--class <name>', "a jar's main class (default: the one in its manifest)")
    .addHelpText('after', ACCESS_HELP);
}

export function addExistingJobCommands(program: Command): void {
  withRealJobFlags(
    program.command('import').argument('<source>', "a plan's file (- for standard input), a cluster's URL or a jar"),
  )
    .description('print a .sluice file for a real job')
    .option('--list', "list a cluster's jobs")
    .option('--out <file>', 'write to this new file')
    .action(async (source: string, args: string[], flags: ImportFlags) =>
      (await import('./import.ts')).runImport(source, { ...flags, args }),
    );

  withRealJobFlags(
    program
      .command('diff')
      .argument('<old>', 'the job that wrote the savepoint: a .sluice file, or anything that import reads')
      .argument('<new>', 'the job that should restore it'),
  )
    .description('show what changes, and whether a savepoint of the old job restores into the new one')
    .option(
      '--set-old <key=value>',
      'like --set, which is for the new job only (repeatable)',
      (pair, earlier: string[] = []) => [...earlier, pair],
    )
    .option('--strict', 'also exit with 1 when the answer is unknown')
    .addOption(new Option('--format <format>').choices(['text', 'json']).default('text'))
    .action(async (old: string, next: string, args: string[], flags: DiffFlags) =>
      (await import('./diff.ts')).runDiff(old, next, { ...flags, args }),
    );
}
