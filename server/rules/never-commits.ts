import type { Fix } from '../../grammar/syntax.ts';
import { stepOf, type StepCall } from '../sources/sluice/compile/program.ts';
import { hasCommitter } from '../sources/sluice/compile/transformations.ts';
import { setConfig } from '../sources/sluice/configEdits.ts';
import type { TextReport } from '../sources/sluice/compile/textReport.ts';
import { checkpointPeriod, checkpointsAfterTasksFinish, expectsCheckpoints } from '../flink/checkpointing.ts';
import { DEFAULT_TRANSACTION_TIMEOUT, LONGEST_TRANSACTION, TRANSACTION_TIMEOUT } from '../flink/kafka.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { VERSIONS } from '../job/versions.ts';
import { code, grouped, nameOf, sentence } from '../text/wording.ts';
import { DISCOVERY, idleReaders, idleReadersFinish, readersOf } from './readers.ts';
import { isFromPlan } from '../job/job.ts';
import { spanOf, type PlannedText, type TextRule } from '../sources/sluice/textRule.ts';
import { subtasksOf } from './starvation.ts';
import { connectorOf, ends, javaOf, outerCalls } from './stepFacts.ts';

const INTERVAL = 'execution.checkpointing.interval';
const AFTER_FINISH = 'execution.checkpointing.checkpoints-after-tasks-finish';

/** Whether it is known that what the sink writes shows only once it is committed. */
function commits({ program }: PlannedText, step: StepCall): boolean {
  const { delivery } = step.options;
  const [connector, java] = [connectorOf(step), javaOf(step)];
  // A body replaces the built-in connector, so what it says comes first.
  if (connector === 'kafka' && /\b(?:EXACTLY_ONCE|AT_LEAST_ONCE|NONE)\b/.test(java))
    return /\bEXACTLY_ONCE\b/.test(java) && !/\b(?:AT_LEAST_ONCE|NONE)\b/.test(java);
  if (delivery) return delivery === 'exactlyOnce';
  // Kafka's sink has a Committer whatever its guarantee, so one in an import or behind unread Java tells nothing.
  return connector ? connector === 'file' : hasCommitter(step) && !java && !program.job.imported;
}

/** By node: whether its input ends. Unset where that is not known. */
function findEnds({ program, plan }: PlannedText): (boolean | undefined)[] {
  const ending: (boolean | undefined)[] = [];
  for (const { inEdges, transformation } of plan.streamGraph.nodes) {
    const inputs = inEdges.map(({ source }) => ending[source.index]);
    if (!inputs.length) ending.push(ends(program.job, stepOf(program, transformation)));
    else ending.push(inputs.includes(false) ? false : inputs.every(Boolean) || undefined);
  }
  return ending;
}

/** No fix where it would not count: for an import, or against a value that is set outside the file. */
function settingFix(
  context: PlannedText,
  key: typeof INTERVAL | typeof AFTER_FINISH,
  value: string,
  title: string,
): Fix[] {
  const { text, syntax, program } = context;
  const source = program.configSources[key];
  if (program.job.imported || source?.origin === 'override') return [];
  return [{ title, edits: setConfig(text, syntax, { [source?.entry?.key ?? key]: value }) }];
}

const addInterval = (context: PlannedText) => settingFix(context, INTERVAL, '1 min', 'Take a checkpoint every minute');

const goOn = (context: PlannedText) =>
  VERSIONS[context.program.job.version].checkpointsAfterTasksFinish
    ? settingFix(context, AFTER_FINISH, 'true', 'Go on with checkpoints after tasks finish')
    : [];

/** Why there are no checkpoints, and how sure that is. */
function lackOfCheckpoints({ program: { job }, plan }: PlannedText): { lack: string; isGuess: boolean } {
  if (expectsCheckpoints(plan)) return { lack: `Flink takes this \`${INTERVAL}\` for "never"`, isGuess: false };
  if (job.knowsCluster) return { lack: `neither the job nor the cluster sets \`${INTERVAL}\``, isGuess: false };
  return { lack: `the job does not set \`${INTERVAL}\``, isGuess: true };
}

const UNLESS = " Unless the cluster's configuration does (give it with `--config`),";

function withoutCheckpoints(
  context: PlannedText,
  sink: StreamNode,
  ending: boolean | undefined,
): TextReport | undefined {
  const { program, plan } = context;
  const { version, imported } = program.job;
  // A Committer that expects no checkpoint commits when its input ends. A `SinkFunction` does not.
  const commitsAtEnd =
    sink.operator.role === 'writer' && VERSIONS[version].checkpointsAfterTasksFinish && !expectsCheckpoints(plan);
  if (commitsAtEnd && ending !== false) return undefined;
  const { lack, isGuess } = lackOfCheckpoints(context);
  return {
    severity: isGuess && imported ? 'info' : undefined,
    message: `${sentence(nameOf(sink.operator))} commits at checkpoints, but ${lack}.${isGuess ? UNLESS : ' So'} nothing that it writes ever becomes visible.`,
    span: spanOf(program, sink),
    fixes: () => addInterval(context),
  };
}

/** Kafka's source leaves its offsets to checkpoints, unless the client is told to commit them by itself. */
function ofOffsets(context: PlannedText, source: StreamNode): TextReport | undefined {
  const { variant, node, properties } = stepOf(context.program, source.transformation);
  const group = variant === 'kafka' && !node.java ? properties?.get('group.id') : undefined;
  const is = (key: string, value: string) => properties?.get(key)?.toLowerCase() === value;
  if (group === undefined || is('enable.auto.commit', 'true') || is('commit.offsets.on.checkpoint', 'false'))
    return undefined;
  const { lack, isGuess } = lackOfCheckpoints(context);
  return {
    severity: 'info',
    message: `${sentence(nameOf(source.operator))} commits its offsets at checkpoints, but ${lack}.${isGuess ? UNLESS : ' So'} the group ${code(group)} never moves on.`,
    span: spanOf(context.program, source),
    fixes: () => addInterval(context),
  };
}

function whyStopped({ program: { job } }: PlannedText): string {
  return VERSIONS[job.version].checkpointsAfterTasksFinish
    ? `With \`${AFTER_FINISH}: false\`, Flink takes no checkpoint once a task has finished`
    : `Flink ${job.version} takes no checkpoint once a task has finished`;
}

function* afterFinish(
  context: PlannedText,
  sinks: StreamNode[],
  ending: (boolean | undefined)[],
): Generator<TextReport> {
  const { program, plan } = context;
  const sources = plan.streamGraph.nodes.filter(({ inEdges }) => !inEdges.length);
  const finishing = sources.filter(({ index }) => ending[index]);
  const fixes = () => goOn(context);
  if (sources.some(({ index }) => ending[index] === false)) {
    const cost = sinks[0] ? `${nameOf(sinks[0].operator)} commits nothing more, and a` : 'a';
    for (const source of sources) {
      const step = stepOf(program, source.transformation);
      const subtasks = subtasksOf(context, source);
      const readers = !ending[source.index] && idleReadersFinish(program.job, step) && readersOf(step, subtasks);
      if (readers && idleReaders(readers, subtasks))
        yield {
          message: `${whyStopped(context)}, and the subtasks of ${nameOf(source.operator)} that have no partition finish at once. So ${sinks[0] ? `${nameOf(sinks[0].operator)} commits nothing, and ` : ''}a failure loses all state. Lower the parallelism, or set \`"${DISCOVERY}"\`.`,
          span: spanOf(program, source, 'partitions'),
        };
    }
    for (const source of finishing)
      yield {
        message: `${whyStopped(context)}, and ${nameOf(source.operator)} ends while the job goes on. From then on ${cost} failure goes back to the last checkpoint before that.`,
        span: spanOf(program, source, 'bounded'),
        fixes,
      };
  } else if (finishing.length)
    for (const sink of sinks)
      yield {
        message: `${whyStopped(context)}, so what ${nameOf(sink.operator)} writes after the last one is never committed. A job that ends can run in batch, which commits it all.`,
        span: spanOf(program, sink),
        fixes,
      };
}

/** In milliseconds. Unset: the sink is not Kafka's, or its Java does not show the timeout. */
function transactionTimeout(step: StepCall): number | undefined {
  const java = step.node.java?.code;
  if (java === undefined)
    return (
      Number(step.properties?.get(TRANSACTION_TIMEOUT)) || (step.variant === 'kafka' ? LONGEST_TRANSACTION : undefined)
    );
  const calls = outerCalls(javaOf(step));
  if (!/\bKafkaSink\..*builder\(\)/.test(calls) || calls.includes('.setKafkaProducerConfig(')) return undefined;
  const written = /(?:"transaction\.timeout\.ms"|\bTRANSACTION_TIMEOUT_CONFIG)\s*,\s*"(\d+)"\s*\)/.exec(java)?.[1];
  if (written) return Number(written);
  return calls.includes('.setProperty(') ? undefined : DEFAULT_TRANSACTION_TIMEOUT;
}

function ofTransactions({ program, plan }: PlannedText, sink: StreamNode, ending?: boolean): TextReport | undefined {
  const step = stepOf(program, sink.transformation);
  const timeout = transactionTimeout(step);
  const period = checkpointPeriod(plan);
  const name = nameOf(sink.operator);
  const span =
    step.node.options?.named.findLast(({ key }) => key.text === TRANSACTION_TIMEOUT) ?? spanOf(program, sink);
  if (timeout && period && timeout <= period && !ending)
    return {
      message: `Kafka may abort a transaction of ${name} after ${grouped(timeout)} ms (\`${TRANSACTION_TIMEOUT}\`), but the checkpoint that commits it comes only every ${grouped(period)} ms, so records are lost. Make the timeout much longer than that.`,
      span,
    };
  if (timeout !== DEFAULT_TRANSACTION_TIMEOUT || (step.properties?.has(TRANSACTION_TIMEOUT) && !program.job.imported))
    return undefined;
  return {
    severity: 'info',
    message: `${sentence(name)} asks for transactions of an hour, Flink's default, but a broker allows 15 minutes unless its \`transaction.max.timeout.ms\` is raised, and the job then fails as it starts. Set \`${TRANSACTION_TIMEOUT}\` to ${LONGEST_TRANSACTION}.`,
    span,
  };
}

export const neverCommits: TextRule = {
  code: 'never-commits',
  severity: 'warning',
  summary: 'Checkpoints, or the commits that wait for them, do not happen.',
  explanation: `A \`file\` sink, a sink with \`delivery: exactlyOnce\` and a sink of your own with a \`committer\` show what
they write only when a checkpoint commits it. In a streaming job, these keep that from happening:

- No \`execution.checkpointing.interval\`, unless the sink's input ends (in 1.12, or for a legacy sink, even then). The cluster's configuration
  may set one, so give it with \`--config\`; without it, an imported jar gets only info.
- An interval of \`Long.MAX_VALUE\` ms, which Flink takes for "never" while its sinks go on waiting.
- A source that ends, in 1.12 or with \`execution.checkpointing.checkpoints-after-tasks-finish: false\`. Checkpoints stop
  for the whole job, so this is reported even without such a sink. In 1.12, a Kafka source's subtask without a partition
  ends too, unless \`"partition.discovery.interval.ms"\` is set.
- A Kafka sink whose \`"transaction.timeout.ms"\` is no longer than the time between checkpoints. Flink's default of an
  hour, which a broker refuses by default, is info.

A Kafka source with a \`"group.id"\` and no checkpoints commits no offsets, which is info. A Kafka sink that writes at
least once needs no commit.`,
  example: `source orders (kafka)
  |> sink archive (file)`,

  *checkText(context) {
    const { program, plan, complete, rejections } = context;
    const { mode, nodes } = plan.streamGraph;
    if (!complete || mode === 'batch' || isFromPlan(program.job)) return;
    if (rejections.some(({ type }) => type === 'checkpointing')) return;
    const ending = findEnds(context);
    const sinks = nodes.filter(
      ({ operator: { role }, transformation }) =>
        (role === 'writer' || role === 'sink') && commits(context, stepOf(program, transformation)),
    );
    const reports = sinks.map((sink) => ofTransactions(context, sink, ending[sink.index]));
    if (checkpointPeriod(plan) === undefined)
      reports.push(
        ...sinks.map((sink) => withoutCheckpoints(context, sink, ending[sink.index])),
        ...nodes.map((node) => (node.inEdges.length ? undefined : ofOffsets(context, node))),
      );
    else if (!checkpointsAfterTasksFinish(plan)) yield* afterFinish(context, sinks, ending);
    yield* reports.filter((report) => report !== undefined);
  },
};
