/** The flags that every analysing command takes. */
import type { Command } from 'commander';
import { LEVELS, optionsOfFlags, readFlinkFlag, type AnalysisFlags } from '../../server/service.ts';
import { readText } from './files.ts';

export type { AnalysisFlags };

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function withAnalysisFlags(command: Command): Command {
  return command
    .option('--set <key=value>', "set a key, over the job's and the cluster's (repeatable)", collect)
    .option('--config <file>', "the cluster's config.yaml or flink-conf.yaml (repeatable)", collect)
    .option('--flink <version>', "use this Flink version in place of the job's", readFlinkFlag)
    .option('--task-managers <count>', 'how many TaskManagers the cluster has')
    .option('--rule <code=severity>', `give a finding another severity: ${LEVELS.join(', ')} (repeatable)`, collect);
}

export const analysisOptions = (flags: AnalysisFlags) => optionsOfFlags(flags, readText);
