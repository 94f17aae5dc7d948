/** The flags of the commands that also take a jar or a cluster's URL. */
import { InvalidArgumentError, type Command } from 'commander';
import { ACCESS_HELP } from '../cluster/accessHelp.ts';
import { withAnalysisFlags, type AnalysisFlags } from './analysisFlags.ts';

export interface SourceFlags extends AnalysisFlags {
  job?: string;
  timeout?: number;
  class?: string;
  /** For a jar's program. */
  args: string[];
}

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError('It takes a number of seconds.');
}

export function withSourceFlags(command: Command): Command {
  return withAnalysisFlags(command)
    .option('--job <which>', "a cluster's job by id or name, or a jar's by number or name (default: the only one)")
    .option('--timeout <seconds>', 'how long to wait for each answer of a cluster (default: 15)', seconds)
    .option('--class <name>', "a jar's main class (default: the one in its manifest)")
    .addHelpText('after', ACCESS_HELP);
}
