/** The flags that every analysing command takes. */
import { InvalidArgumentError, type Command } from 'commander';
import { OPTIONS } from '../../grammar/catalogue.ts';
import { nameOfSpace, ODD_SPACE } from '../../grammar/configLines.ts';
import { readConfigYaml } from '../../grammar/configYaml.ts';
import { LineIndex } from '../../grammar/lines.ts';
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
  const text = readText(path);
  const refuse = (offset: number, message: string) =>
    new UsageError(`${path}:${new LineIndex(text).positionAt(offset).line + 1}: ${message}`);
  // Sluice reads such an indent as it looks, but this file is Flink's, which takes it for part of the key.
  const odd = new RegExp(`^[ \\t]*(${ODD_SPACE.source})\\s*[\\w.-]+:`, 'm').exec(text);
  if (odd)
    throw refuse(
      odd.index,
      `This line is indented with ${nameOfSpace(odd[1]!)}, which YAML does not take for a space.`,
    );
  const {
    entries,
    problems: [problem],
  } = readConfigYaml(text);
  if (problem) throw refuse(problem.span.start, problem.message);
  return entries;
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
  const { min, max } = OPTIONS.taskManagers;
  if (/^\d+$/.test(written) && Number(written) >= min && Number(written) <= max) return Number(written);
  throw new InvalidArgumentError(`It takes a whole number from ${min} to ${grouped(max)}.`);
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
