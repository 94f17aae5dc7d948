import { JOB, OPTIONS, STEPS, type OptionSpec, type StepSpec } from '../../../../grammar/catalogue.ts';
import type * as S from '../../../../grammar/syntax.ts';
import { addFacts } from '../facts/facts.ts';
import { lacksBody } from '../facts/timeFacts.ts';
import { checkCall } from './apiChecks.ts';
import { ArgumentReader } from './arguments.ts';
import type { Setting } from '../../../job/setting.ts';
import type { Surroundings } from '../../../job/settings.ts';
import { inSurroundings } from '../../../job/surroundings.ts';
import { giveKeys } from './callKeys.ts';
import { addImplementation } from './implementation.ts';
import { listKeys } from './keys.ts';
import { originsOf, wordsOf } from './origins.ts';
import { PipelineCompiler } from './pipelines.ts';
import type { Call, Problem, Program, StepCall } from './program.ts';
import { optionNode } from '../../../../grammar/walk.ts';
import { Scope, suggesting } from './scope.ts';
import { sideOutputsOf } from './sideOutputs.ts';
import { isStatefulUnknownInImport, statefulWithoutKey } from './transformations.ts';

/** A constant may stand for any option's choice; whether it fits is seen where it is used. */
const EVERY_CHOICE = [
  ...Object.values<OptionSpec>(OPTIONS).flatMap((spec) => (spec.type === 'choice' ? spec.choices : [])),
  ...Object.values<StepSpec>(STEPS).flatMap((spec) => Object.keys(spec.variants ?? {})),
];

export function compile(text: string, syntax: S.SourceFile, surroundings: Surroundings = {}): Program {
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
  const entries = syntax.statements.flatMap((statement) => (statement.type === 'config' ? statement.entries : []));
  const { flink, taskManagers, imported, jobId } = header?.options ?? {};
  const stated = { release: flink, taskManagers, settings: entries, origins: originsOf(header?.options ?? {}) };
  const { facts, faults, unsupported } = inSurroundings(stated, surroundings);
  const { version, origins } = facts;
  if (unsupported) {
    const written = surroundings.version === undefined ? header && optionNode(header.node, 'flink')?.value : undefined;
    problems.push({ code: 'unsupported-version', message: unsupported, span: written ?? { start: 0, end: 0 } });
  }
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
  const { calls, callOf, transformations } = pipelines;
  for (const call of calls)
    if (call.type === 'step' && !call.node.broken) problems.push(...checkCall(text, version, call));
  if (!imported && calls.some((call) => call.type === 'step' && lacksBody(call))) origins.watermarks = 'assumed';
  transformations.forEach((t, index) => {
    const call = callOf[index];
    if (call?.type === 'step') addFacts(call, t, origins);
  });
  giveKeys(calls, text);
  transformations.forEach((t, index) => (t.call = callOf[index]!.key));
  transformations.forEach((t, index) => {
    const call = callOf[index];
    if (call?.type !== 'step') return;
    if (t.type === 'partition' && t.partitioner === 'HASH') t.keys = listKeys(call);
    if (t.type !== 'operator' || imported) return;
    t.sideOutputs = sideOutputsOf(call);
    t.statefulWithoutKey = statefulWithoutKey(call);
  });
  let byKey: Map<string, Call> | undefined;
  if (imported)
    transformations.forEach((t, index) => {
      if (t.type === 'operator' && isStatefulUnknownInImport(callOf[index] as StepCall, t)) t.stateful = 'unknown';
    });
  const program: Program = {
    job: {
      name: header?.node.name?.value,
      jobId,
      words: wordsOf(header?.options ?? {}),
      ...facts,
      transformations,
    },
    header,
    calls,
    callOf,
    definitions: scope.definitions,
    callByKey: (key) => (byKey ??= new Map(calls.map((call) => [call.key, call]))).get(key),
    problems: problems.concat(scope.problems),
  };
  addImplementation(text, syntax, program);
  return program;
}
