/** The flags that every analysing command takes. */
import { InvalidArgumentError, type Command } from 'commander';
import { readClusterFile } from '../../server/sources/clusterFile.ts';
import type { TextOptions } from '../../server/sources/sluice/analyzeText.ts';
import { LEVELS } from '../../server/findings/finding.ts';
import { LIMITS } from '../../server/flink/limits.ts';
import { nearestVersion, plainRelease } from '../../server/job/versions.ts';
import { ruleOf, RULES } from '../../server/rules/index.ts';
import { closest, code, grouped, listed } from '../../server/text/wording.ts';
import { readText } from './files.ts';
import { UsageError } from './usage.ts';

export interface AnalysisFlags {
  set?: string[];
  config?: string[];
  rule?: string[];
  flink?: string;
  taskManagers?: number;
}

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function withAnalysisFlags(command: Command): Command {
  return command
    .option('--set <key=value>', "set a key, over the job's and the cluster's (repeatable)", collect)
    .option('--config <file>', "the cluster's config.yaml or flink-conf.yaml (repeatable)", collect)
    .option('--flink <version>', "use this Flink version in place of the job's", readVersion)
    .option('--task-managers <count>', 'how many TaskManagers the cluster has', readTaskManagers)
    .option('--rule <code=severity>', `give a finding another severity: ${LEVELS.join(', ')} (repeatable)`, collect);
}

/** What follows the name may be a password, so messages leave it out. */
const nameIn = (pair: string) => pair.replace(/[^\w.-].*/s, '');

function splitPair(flag: string, pair: string): [string, string] {
  const at = pair.indexOf('=');
  if (at < 1) throw new UsageError(`${flag} takes NAME=VALUE, and there is no = after ${code(nameIn(pair))}`);
  return [
    pair.slice(0, at).trim(),
    pair
      .slice(at + 1)
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2'),
  ];
}

function readConfigFile(path: string) {
  const read = readClusterFile(readText(path));
  if ('settings' in read) return read.settings;
  throw new UsageError(`${path}:${read.line}: ${read.message}`);
}

function readSeverity(pair: string) {
  const [code, written] = splitPair('--rule', pair);
  const severity = LEVELS.find((level) => level === written.toLowerCase());
  const meant = closest(
    code,
    RULES.map((rule) => rule.code),
  );
  if (!ruleOf(code)) throw new UsageError(`there is no finding ${code}${meant ? `; did you mean ${meant}?` : ''}`);
  if (!severity) throw new UsageError(`a severity is ${listed(LEVELS, 'or')}, not ${written}`);
  return [code, severity] as const;
}

function readVersion(written: string): string {
  const release = plainRelease(written);
  if (!nearestVersion(release))
    throw new UsageError(`--flink takes a version such as 1.20 or 2.2.1, not ${code(written)}`);
  return release;
}

function readTaskManagers(written: string): number {
  if (/^\d+$/.test(written) && Number(written) >= 1 && Number(written) <= LIMITS.taskManagers) return Number(written);
  throw new InvalidArgumentError(`It takes a whole number from 1 to ${grouped(LIMITS.taskManagers)}.`);
}

export function analysisOptions({ set = [], config = [], rule = [], flink, taskManagers }: AnalysisFlags): TextOptions {
  const pairs = set.map((pair) => splitPair('--set', pair)).map(([key, value]) => ({ key, value }));
  return {
    version: flink,
    taskManagers,
    // Nobody is typing, so the answer may take as long as the simulation does.
    mostSimulated: LIMITS.simulatedSubtasks,
    overrides: pairs,
    cluster: config.length ? config.flatMap(readConfigFile) : undefined,
    severities: Object.fromEntries(rule.map(readSeverity)),
  };
}
