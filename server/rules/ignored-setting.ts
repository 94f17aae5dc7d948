import { isReadBy, keyMeant, OTHER_CONFIG_KEYS, SPELLINGS } from '../job/configKeys.ts';
import { optionNode, stepOf, type ConfigSetting, type StepCall } from '../sources/sluice/compile/program.ts';
import { removeConfigEntry } from '../sources/sluice/configEdits.ts';
import { removeOption } from '../sources/sluice/edits.ts';
import type { TextReport } from '../sources/sluice/compile/textReport.ts';
import { isClusterKey } from '../job/clusterKeys.ts';
import { SUPPORTED_VERSIONS } from '../job/versions.ts';
import { closest, code, grouped, nameOf } from '../text/wording.ts';
import { CHECKPOINTING, checkpointKeys, named, spanOfSetting } from './checkpointKeys.ts';
import { ignoredCheckpointing, type Ignored } from './ignoredCheckpointing.ts';
import { isFromPlan } from '../job/job.ts';
import { spanOf, type PlannedText, type TextRule } from '../sources/sluice/textRule.ts';

const OVERRIDES = 'pipeline.jobvertex-parallelism-overrides';

/** A task takes these from its first operator alone. */
function* insideChains({ text, program, plan }: PlannedText): Generator<TextReport> {
  if (isFromPlan(program.job)) return;
  for (const { head, operators, maxParallelism } of plan.jobGraph.vertices)
    for (const node of operators) {
      const step = stepOf(program, node.transformation);
      if (!step.node.options || node === head || node.operator.role === 'committer' || node.operator.role === 'tagger')
        continue;
      for (const [key, effective] of [
        ['maxParallelism', maxParallelism],
        ['coLocationGroup', head.operator.coLocationGroup],
      ] as const) {
        if ((step.options[key] ?? effective) === effective) continue;
        // Kafka's sink gives its own operators a group, which an import shows although no one wrote it.
        if (key === 'coLocationGroup' && program.job.imported && /: Writer$/.test(node.operator.name)) continue;
        // In a jar, that is how `forceNonParallel()` shows, of which `chained-only-at-1` speaks.
        if (key === 'maxParallelism' && program.job.imported && step.options[key] === 1) continue;
        const outcome = key === 'maxParallelism' ? `, so it runs with ${grouped(maxParallelism)}` : '';
        yield {
          message: `Flink ignores ${code(key)} inside a chain: a task takes it from its first operator, ${nameOf(head.operator)}${outcome}. Set it there, or start a new chain here with \`chaining: head\`.`,
          span: spanOf(program, node, key),
          related: [{ span: spanOf(program, head), message: 'the chain starts here' }],
          fixes: () => [{ title: `Remove ${key}`, edits: removeOption(text, step.node, key) }],
        };
      }
    }
}

function* onExchanges({ text, program, plan }: PlannedText): Generator<TextReport> {
  const { mode, edges } = plan.streamGraph;
  const overruled = new Set<StepCall>();
  for (const { partition, exchange } of edges) {
    const step = partition === undefined ? undefined : stepOf(program, partition);
    if (step && (step.options.exchange ?? exchange) !== exchange) overruled.add(step);
  }
  for (const { node, options } of overruled) {
    if (mode === 'streaming' && options.exchange === 'pipelined') continue;
    const why =
      mode === 'streaming'
        ? 'in a streaming job every exchange is pipelined'
        : 'of exchanges that follow each other, the first decides the type';
    yield {
      message: `Flink ignores \`exchange\` here: ${why}.`,
      span: optionNode(node, 'exchange')!,
      fixes: () => [{ title: 'Remove exchange', edits: removeOption(text, node, 'exchange') }],
    };
  }
}

type Reason = Omit<Ignored, 'setting'> & { meant?: string };

function ofCheckpointKey({ program }: PlannedText, key: string): Reason | undefined {
  const { version } = program.job;
  const keys = checkpointKeys(version);
  // The release that the user has may have more keys than the one that stands in for it.
  if (keys.has(key) || program.problems.some((problem) => problem.code === 'unsupported-version')) return undefined;
  if (SUPPORTED_VERSIONS.some((other) => checkpointKeys(other).has(key)))
    return { why: `it is not a key of Flink ${version}` };
  if (/^enabled?$/.test(key.slice(CHECKPOINTING.length)))
    return { why: 'it has no such key. Checkpoints are on when `execution.checkpointing.interval` is set' };
  const names = [...keys].map((other) => other.slice(CHECKPOINTING.length));
  const name = closest(key.slice(CHECKPOINTING.length), names);
  return { why: 'it has no such key', meant: name ? CHECKPOINTING + name : keyMeant(key, version) };
}

function whyIgnored(context: PlannedText, setting: ConfigSetting): Reason | undefined {
  const { program } = context;
  const { version } = program.job;
  const matches = SPELLINGS.filter(({ spelling }) => spelling === setting.key);
  const read = matches.find(({ option }) => isReadBy(version, option));
  if (matches.length && !read) return { why: `it is not a key of Flink ${version}` };
  if (read) {
    const winner = program.configSources[read.key];
    if (!winner || winner.origin === 'override' || setting.origin === 'cluster') return undefined;
    const where = winner.origin === 'cluster' ? "in the cluster's configuration" : 'too';
    const isShadowed = winner.key !== setting.key && String(winner.value) !== String(setting.value);
    return isShadowed ? { why: `${code(winner.key)}, its newer name, is set ${where}` } : undefined;
  }
  if (setting.key.startsWith(CHECKPOINTING)) return ofCheckpointKey(context, setting.key);
  if (Object.hasOwn(OTHER_CONFIG_KEYS, setting.key) || setting.key.startsWith(`${OVERRIDES}.`)) return undefined;
  const meant = keyMeant(setting.key, version);
  return meant === undefined ? undefined : { why: 'it has no such key', meant };
}

/** The file's values of keys that only a cluster reads, where the cluster's configuration has another. */
function* overruledByCluster({ syntax, program }: PlannedText): Generator<Ignored> {
  if (!program.job.knowsCluster) return;
  for (const entry of syntax.statements.flatMap((statement) =>
    statement.type === 'config' ? statement.entries : [],
  )) {
    const { key, value } = entry;
    if (!isClusterKey(key) || program.settings.get(key)?.origin === 'job') continue;
    const read = SPELLINGS.find(({ spelling, option }) => spelling === key && isReadBy(program.job.version, option));
    const winner = read ? program.configSources[read.key] : program.settings.get(key);
    if (winner?.origin === 'cluster' && String(winner.value) !== String(value))
      yield {
        setting: { key, value, origin: 'job', entry },
        why: "only the cluster reads it, and the cluster's configuration has its own value",
      };
  }
}

function reportOf({ text, syntax }: PlannedText, setting: ConfigSetting, { why, meant, severity }: Reason): TextReport {
  const { entry, key } = setting;
  return {
    // The cluster's file is shared by many jobs, and is not this one's to mend.
    severity: setting.origin === 'cluster' ? 'info' : severity,
    message: `Flink ignores ${named(setting)}: ${why}.${meant ? ` Did you mean ${code(meant)}?` : ''}`,
    span: spanOfSetting(setting, 'keySpan'),
    fixes: () => {
      if (!entry) return [];
      const { start, end } = entry.keySpan;
      // In nested YAML only the last part of the key stands here.
      const outer = key.slice(0, key.length - text.slice(start, end).replace(/["']/g, '').length);
      if (meant?.startsWith(outer))
        return [{ title: `Change to ${meant}`, edits: [{ start, end, text: meant.slice(outer.length) }] }];
      return [{ title: `Remove ${key}`, edits: removeConfigEntry(text, syntax, entry) }];
    },
  };
}

function* inConfig(context: PlannedText): Generator<TextReport> {
  for (const setting of context.program.settings.values()) {
    const reason = whyIgnored(context, setting);
    if (reason) yield reportOf(context, setting, reason);
  }
  // A cluster's file holds defaults for many jobs, so it is no fault that one of them has no use for some.
  for (const { setting, ...reason } of [...overruledByCluster(context), ...ignoredCheckpointing(context)])
    if (setting.origin !== 'cluster') yield reportOf(context, setting, reason);
}

function* inOverrides({ program, plan, complete }: PlannedText): Generator<TextReport> {
  const wanted = Object.keys(program.job.config[OVERRIDES] ?? {});
  // A plan of operators has no task ids, so there the computed ones may not be the real ones.
  if (!wanted.length || !complete || program.job.imported === 'executionPlan') return;
  const ids = new Set(plan.jobGraph.vertices.map((vertex) => vertex.id));
  const stray = wanted.find((id) => !ids.has(id));
  if (stray)
    yield {
      message: `Flink ignores the parallelism override for ${code(stray)}: no task has that id. A task's id changes with the job unless its first operator has a uid.`,
      span: program.configSources[OVERRIDES]?.entry?.keySpan ?? { start: 0, end: 0 },
    };
}

export const ignoredSetting: TextRule = {
  code: 'ignored-setting',
  severity: 'warning',
  summary: 'Flink silently ignores a setting.',
  explanation: `This covers \`maxParallelism\` or \`coLocationGroup\` inside a chain; \`exchange\` in a streaming job or on the
later of two exchanges; a parallelism override for no task; and a \`config\` key that is misspelt, not in this Flink
version, or an older name whose newer one is set too. Keys under \`execution.checkpointing\` are all checked, and of the
others those close to one that the analysis reads.

Of checkpoints, Flink ignores the interval in batch; the mode, pause, retention and \`unaligned\` without an interval;
\`unaligned\` with \`AT_LEAST_ONCE\`; \`aligned-checkpoint-timeout\` without \`unaligned\`; and \`incremental\` with
state on the heap.

With \`--config\`, a key that only the cluster reads is ignored where the cluster has its own value. A slip in the
cluster's file is info.`,
  example: `config { paralellism.default: 4 }

source orders (kafka)
  |> map parse (maxParallelism: 720)
  |> sink out (discard)`,

  checkText: (context) => [insideChains, onExchanges, inConfig, inOverrides].flatMap((check) => [...check(context)]),
};
