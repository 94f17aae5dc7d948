import { JOB, OPTIONS, STEPS, type OptionSpec, type StepSpec } from '../../grammar/catalogue.ts';
import type * as S from '../../grammar/syntax.ts';
import { isClusterKey } from '../flink/clusterKeys.ts';
import { isFromPlan } from '../flink/job.ts';
import { DEFAULT_VERSION, nearestVersion, SUPPORTED_VERSIONS, type FlinkVersion } from '../flink/versions.ts';
import { code, listed } from '../wording.ts';
import { checkCall } from './apiChecks.ts';
import { ArgumentReader } from './arguments.ts';
import { readConfig, type OutsideConfig } from './config.ts';
import { PipelineCompiler } from './pipelines.ts';
import { optionNode, type Problem, type Program, type StepCall } from './program.ts';
import { Scope } from './scope.ts';
import { isStatefulUnknownInImport } from './transformations.ts';

/** A constant may stand for any option's choice; whether it fits is seen where it is used. */
const EVERY_CHOICE = [
  ...Object.values<OptionSpec>(OPTIONS).flatMap((spec) => (spec.type === 'choice' ? spec.choices : [])),
  ...Object.values<StepSpec>(STEPS).flatMap((spec) => Object.keys(spec.variants ?? {})),
];

const isReadAfterPlanning = (key: string) => isClusterKey(key) || key.endsWith('.ignore-unclaimed-state');

function readVersion(header: Program['header'], given: string | undefined, problems: Problem[]): FlinkVersion {
  const release = given ?? header?.options.flink;
  if (release === undefined) return DEFAULT_VERSION;
  const nearest = nearestVersion(release);
  const version = nearest?.version ?? DEFAULT_VERSION;
  if (!nearest?.exact)
    problems.push({
      code: 'unsupported-version',
      message: `Sluice knows Flink ${listed(SUPPORTED_VERSIONS)}, not ${code(release)}. It shows what ${version} would do, which may differ.`,
      span: header && given === undefined ? optionNode(header.node, 'flink')!.value! : { start: 0, end: 0 },
    });
  return version;
}

export function compile(
  text: string,
  syntax: S.SourceFile,
  { overrides = [], cluster }: OutsideConfig = {},
  release?: string,
): Program {
  const scope = new Scope();
  const reader = new ArgumentReader(text, scope);
  const pipelines = new PipelineCompiler(text, scope, reader);
  let header: Program['header'];

  for (const statement of syntax.statements) {
    scope.muted = 'broken' in statement && statement.broken;
    if (statement.type === 'pipeline') {
      pipelines.compile(statement.elements);
    } else if (statement.type === 'const') {
      const { value } = statement;
      const choices = EVERY_CHOICE.filter((choice) => !scope.find(choice));
      if (value?.type === 'list' || value?.type === 'options') scope.mention(value);
      scope.defineConstant(statement, value && reader.values.resolve(value, choices));
    } else if (statement.type === 'job' && header) {
      const related = [{ span: header.node.keyword, message: 'the first' }];
      scope.mention(statement.options);
      scope.report({
        code: 'syntax-error',
        message: 'A file describes one job, so it has one `job` line.',
        span: statement.keyword,
        related,
      });
    } else if (statement.type === 'job') {
      header = { node: statement, options: reader.read('job', JOB, statement.options).options };
    }
  }
  scope.finish();

  const problems: Problem[] = syntax.problems.map(({ fix, ...problem }) => ({
    code: 'syntax-error',
    ...problem,
    fixes: fix && (() => [fix]),
  }));
  const version = readVersion(header, release, problems);
  const entries = syntax.statements.flatMap((statement) => (statement.type === 'config' ? statement.entries : []));
  const { taskManagers, imported } = header?.options ?? {};
  // A plan already shows what the job's own settings and the cluster's defaults made of it.
  const ofCluster = isFromPlan({ imported }) ? cluster?.filter(({ key }) => isReadAfterPlanning(key)) : cluster;
  const { config, configSources, settings } = readConfig(entries, overrides, version, problems, ofCluster);
  const { calls, callOf, transformations } = pipelines;
  for (const call of calls)
    if (call.type === 'step' && !call.node.broken) problems.push(...checkCall(text, version, call));
  const knowsCluster = cluster !== undefined && cluster === ofCluster;
  if (imported)
    transformations.forEach((t, index) => {
      if (t.type === 'operator' && isStatefulUnknownInImport(callOf[index] as StepCall, t)) t.stateful = 'unknown';
    });
  return {
    job: { name: header?.node.name?.value, version, taskManagers, imported, knowsCluster, config, transformations },
    header,
    calls,
    callOf,
    definitions: scope.definitions,
    settings,
    configSources,
    problems: problems.concat(scope.problems),
  };
}
