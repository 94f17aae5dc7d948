import { JOB, OPTIONS, STEPS, type OptionSpec, type StepSpec } from '../../../../grammar/catalogue.ts';
import type * as S from '../../../../grammar/syntax.ts';
import { isClusterKey } from '../../../job/clusterKeys.ts';
import { isFromPlan } from '../../../job/job.ts';
import { DEFAULT_VERSION, nearestVersion, SUPPORTED_VERSIONS, type FlinkVersion } from '../../../job/versions.ts';
import { code, listed } from '../../../text/wording.ts';
import { checkCall } from './apiChecks.ts';
import { ArgumentReader } from './arguments.ts';
import type { Setting } from '../../../job/setting.ts';
import { configure, withOrigin, type Surroundings } from '../../../job/settings.ts';
import { giveKeys } from './callKeys.ts';
import { originsOf, SLUICE_WORDS } from './origins.ts';
import { PipelineCompiler } from './pipelines.ts';
import { optionNode, type Call, type Problem, type Program, type StepCall } from './program.ts';
import { Scope, suggesting } from './scope.ts';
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
  { overrides = [], cluster, version: release }: Surroundings = {},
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
  const own = entries.map(({ key, value }): Setting => ({ key, value, origin: 'job' }));
  const settings = [...withOrigin(ofCluster ?? [], 'cluster'), ...own, ...withOrigin(overrides, 'override')];
  const { configuration, faults } = configure(settings, version);
  const entryOf = (setting?: Setting) =>
    setting?.origin === 'job'
      ? (entries.findLast(({ key }) => key === setting.key) ??
        entries.find(({ key }) => key.startsWith(`${setting.key}.`)))
      : undefined;
  for (const { message, setting, part, meant } of faults) {
    const entry = entryOf(setting);
    const span = (part === 'key' ? entry?.keySpan : entry?.valueSpan) ?? { start: 0, end: 0 };
    problems.push(suggesting({ code: 'invalid-config', message, span }, entry && meant));
  }
  const withEntry = (setting: Setting) => ({ ...setting, entry: entryOf(setting) });
  const { calls, callOf, transformations } = pipelines;
  for (const call of calls)
    if (call.type === 'step' && !call.node.broken) problems.push(...checkCall(text, version, call));
  const knowsCluster = cluster !== undefined && cluster === ofCluster;
  const origins = originsOf(header?.options ?? {});
  if (release !== undefined) origins.version = 'override';
  if (knowsCluster) origins.clusterSettings = 'cluster';
  giveKeys(calls);
  transformations.forEach((t, index) => (t.call = callOf[index]!.key));
  let byKey: Map<string, Call> | undefined;
  if (imported)
    transformations.forEach((t, index) => {
      if (t.type === 'operator' && isStatefulUnknownInImport(callOf[index] as StepCall, t)) t.stateful = 'unknown';
    });
  return {
    job: {
      name: header?.node.name?.value,
      version,
      taskManagers,
      imported,
      knowsCluster,
      origins,
      words: SLUICE_WORDS,
      ...configuration,
      transformations,
    },
    header,
    calls,
    callOf,
    definitions: scope.definitions,
    callByKey: (key) => (byKey ??= new Map(calls.map((call) => [call.key, call]))).get(key),
    settings: new Map(configuration.settingsInForce.map((setting) => [setting.key, withEntry(setting)])),
    configSources: Object.fromEntries(
      Object.entries(configuration.configSources).map(([key, setting]) => [key, withEntry(setting)]),
    ),
    problems: problems.concat(scope.problems),
  };
}
