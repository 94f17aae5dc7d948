import { isReadBy, keyMeant, OTHER_CONFIG_KEYS, SPELLINGS } from '../compile/configKeys.ts';
import { optionNode, stepOf, type ConfigSetting, type StepCall } from '../compile/program.ts';
import { removeConfigEntry, removeOption } from '../edits.ts';
import type { Report } from '../findings.ts';
import { code, grouped, nameOf } from '../wording.ts';
import { isFromPlan, spanOf, type Planned, type Rule } from './rule.ts';

const OVERRIDES = 'pipeline.jobvertex-parallelism-overrides';

/** A task takes these from its first operator alone. */
function* insideChains({ text, program, plan }: Planned): Generator<Report> {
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

function* onExchanges({ text, program, plan }: Planned): Generator<Report> {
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

function whyIgnored({ program }: Planned, setting: ConfigSetting): { why: string; meant?: string } | undefined {
  const { version } = program.job;
  const matches = SPELLINGS.filter(({ spelling }) => spelling === setting.key);
  const read = matches.find(({ option }) => isReadBy(version, option));
  if (matches.length && !read) return { why: `it is not a key of Flink ${version}` };
  if (read) {
    const winner = program.configSources[read.key];
    const isShadowed = winner?.entry && winner.key !== setting.key && String(winner.value) !== String(setting.value);
    return isShadowed ? { why: `${code(winner.key)}, its newer name, is set too` } : undefined;
  }
  if (Object.hasOwn(OTHER_CONFIG_KEYS, setting.key) || setting.key.startsWith(`${OVERRIDES}.`)) return undefined;
  const meant = keyMeant(setting.key, version);
  return meant === undefined ? undefined : { why: 'it has no such key', meant };
}

function* inConfig(context: Planned): Generator<Report> {
  const { text, syntax, program } = context;
  for (const setting of program.settings.values()) {
    const { why, meant } = whyIgnored(context, setting) ?? {};
    if (!why) continue;
    const { entry, key } = setting;
    yield {
      message: `Flink ignores ${code(key)}${entry ? '' : ', set outside the file'}: ${why}.${meant ? ` Did you mean ${code(meant)}?` : ''}`,
      span: entry?.keySpan ?? { start: 0, end: 0 },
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
}

function* inOverrides({ program, plan, complete }: Planned): Generator<Report> {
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

export const ignoredSetting: Rule = {
  code: 'ignored-setting',
  severity: 'warning',
  summary: 'Flink silently ignores a setting.',
  explanation: `This covers \`maxParallelism\` or \`coLocationGroup\` inside a chain; \`exchange\` in a streaming job or on the
later of two exchanges; a parallelism override for no task; and a \`config\` key that is misspelt, not in this Flink
version, or an older name whose newer one is set too. Only keys close to those that the analysis reads are checked.`,
  example: `config { paralellism.default: 4 }

source orders (kafka)
  |> map parse (maxParallelism: 720)
  |> sink out (discard)`,

  check: (context) => [insideChains, onExchanges, inConfig, inOverrides].flatMap((check) => [...check(context)]),
};
