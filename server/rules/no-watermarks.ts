import { lineBreakOf, lineEnd } from '../../grammar/lines.ts';
import type { Edit, Fix } from '../../grammar/syntax.ts';
import { stepOf } from '../sources/sluice/compile/program.ts';
import { removeConfigEntry } from '../sources/sluice/configEdits.ts';
import { setOptions } from '../sources/sluice/edits.ts';
import type { TextReport } from '../sources/sluice/compile/textReport.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { listed, nameOf } from '../text/wording.ts';
import { addIdleness, hasOwnAssigner, hiddenClock, isSketch, strategyOf, waitsForWatermarks } from './eventTime.ts';
import { spanOf, type PlannedText, type TextRule } from '../sources/sluice/textRule.ts';
import { findFed, type Fed } from './starvation.ts';
import { connectorOf, ends, isCallChain, javaOf } from './stepFacts.ts';

const INTERVAL = 'pipeline.auto-watermark-interval';

/** Why no watermark leaves a source or a `watermarks` step. */
interface Silence {
  clock: StreamNode;
  why: 'noStrategy' | 'noInterval' | 'starved';
  /** While it has no records it calls itself idle, and other inputs then decide alone. */
  idles: boolean;
}

/** What is known to be wrong with the time of a node's output. */
interface Time {
  endless: boolean;
  silence?: Silence;
  /** A source whose records still have no timestamp. */
  untimed?: StreamNode;
}

/** Kinds whose every record has the timestamp of one that came in. */
const KEEPS_TIMESTAMPS = /^(?:map|flatMap|filter|reduce|async)$/;

function ofClock(context: PlannedText, clock: StreamNode, input: Time, fed: () => Fed): Time {
  const { program } = context;
  const { watermarks, idleness, timestamps } = strategyOf(program, stepOf(program, clock.transformation), false);
  const isPeriodic = program.job.config[INTERVAL] !== 0;
  let why: Silence['why'] | undefined;
  if (watermarks === false) why = 'noStrategy';
  else if (watermarks && !isPeriodic) why = 'noInterval';
  else if (watermarks && idleness === false && clock.inEdges.length && typeof fed() !== 'string') why = 'starved';
  return {
    endless: input.endless,
    // At the end of its input, every stream gets a last watermark that fires all windows.
    silence: why && input.endless ? { clock, why, idles: idleness !== false && isPeriodic } : undefined,
    untimed: timestamps === false ? input.untimed : undefined,
  };
}

function inputOf({ program }: PlannedText, node: StreamNode, times: Time[]): Time {
  if (!node.inEdges.length) {
    const step = stepOf(program, node.transformation);
    const untimed = /^(?:file|sequence|socket)$/.test(connectorOf(step) ?? '') ? node : undefined;
    return { endless: ends(program.job, step) === false, untimed };
  }
  const inputs = node.inEdges.map((edge): Time => {
    const time = times[edge.source.index]!;
    return (time.silence ?? time.untimed) && hiddenClock(program, edge) ? { endless: time.endless } : time;
  });
  const silences = inputs.flatMap(({ silence }) => silence ?? []);
  return {
    endless: inputs.some(({ endless }) => endless),
    silence: silences.find(({ idles }) => !idles) ?? (silences.length === inputs.length ? silences[0] : undefined),
    untimed: inputs.find(({ untimed }) => untimed)?.untimed,
  };
}

function keepsTimestamps({ program }: PlannedText, { operator, transformation }: StreamNode): boolean {
  // A keyed process function can emit from timers, which have timestamps of their own.
  const isPlain = KEEPS_TIMESTAMPS.test(operator.kind) || (operator.kind === 'process' && !operator.keyed);
  return operator.role === 'tagger' || (isPlain && !isCallChain(javaOf(stepOf(program, transformation))));
}

/** The silences that reach `window`. */
function silencesBefore(window: StreamNode, times: Time[]): Silence[] {
  const reached = new Set(window.inEdges.map(({ source }) => source));
  const silences: Silence[] = [];
  for (const node of reached) {
    const { silence } = times[node.index]!;
    if (silence?.clock === node) silences.push(silence);
    else if (silence) for (const { source } of node.inEdges) reached.add(source);
  }
  return silences;
}

/** Imports the classes that the file does not import yet. Unset if it has another class of such a name. */
function importing({ text, syntax }: PlannedText, classes: string[]): Edit[] | undefined {
  const imported = syntax.statements.flatMap((statement) => (statement.type === 'import' ? [statement.target] : []));
  const lacking = classes.filter((name) => !imported.includes(name));
  if (lacking.some((name) => imported.some((other) => other.endsWith(name.slice(name.lastIndexOf('.'))))))
    return undefined;
  if (!lacking.length) return [];
  const br = lineBreakOf(text);
  const lines = lacking.map((name) => `import ${name}`).join(br);
  const last = syntax.statements.findLast(({ type }) => type === 'import' || type === 'job');
  if (!last) return [{ start: 0, end: 0, text: lines + br + br }];
  const end = lineEnd(text, last.end);
  return [{ start: end, end, text: br.repeat(last.type === 'job' ? 2 : 1) + lines }];
}

function mend(context: PlannedText, silences: Silence[]): Fix[] {
  const { text, syntax, program } = context;
  const steps = silences.map(({ clock }) => stepOf(program, clock.transformation));
  const allAre = (why: Silence['why']) => silences.every((silence) => silence.why === why);
  const entry = program.configSources[INTERVAL]?.entry;
  if (allAre('noInterval') && entry)
    return [{ title: `Remove ${INTERVAL}`, edits: removeConfigEntry(text, syntax, entry) }];
  const idleness = allAre('starved') && addIdleness(context, steps);
  if (idleness) return [{ title: 'Add idleness: 1m', edits: idleness }];

  // Only Kafka's records bring a timestamp. For others the user has to say where it is.
  const canAdd =
    allAre('noStrategy') && steps.every((step) => connectorOf(step) === 'kafka' && !step.options.watermarks);
  const imports =
    canAdd && importing(context, ['java.time.Duration', 'org.apache.flink.api.common.eventtime.WatermarkStrategy']);
  if (!imports) return [];
  const watermarks = '`WatermarkStrategy.forBoundedOutOfOrderness(Duration.ofSeconds(5))`';
  const names = listed(
    silences.map(({ clock }) => clock.operator.handle),
    'and',
    3,
  );
  const edits = [...imports, ...steps.flatMap((step) => setOptions(text, step.node, { watermarks }))];
  return [{ title: `Give ${names} watermarks, 5 s behind Kafka's timestamps`, edits }];
}

function useProcessingTime({ text, program }: PlannedText, window: StreamNode): Fix[] {
  const step = stepOf(program, window.transformation);
  if (hasOwnAssigner(step) || /\btrigger\b/.test(javaOf(step))) return [];
  return [{ title: 'Use processing time', edits: setOptions(text, step.node, { time: 'processing' }) }];
}

function ofSilence(context: PlannedText, window: StreamNode, { clock, why }: Silence, times: Time[]): TextReport {
  const { program } = context;
  const name = nameOf(clock.operator);
  const cause = {
    noStrategy: `${name} emits no watermarks. Give it a \`WatermarkStrategy\` that does, or use processing time`,
    noInterval: `${name} emits its watermarks every \`${INTERVAL}\`, and 0 switches that off`,
    starved: `some subtasks of ${name} get no records, and so emit no watermarks. Move it before the exchange, or give it an \`idleness\``,
  }[why];
  return {
    message: `The event-time window ${nameOf(window.operator)} never fires, and its state only grows: ${cause}.`,
    span: spanOf(program, window),
    related: [{ span: spanOf(program, clock, 'watermarks'), message: 'no watermarks come from here' }],
    fixes: () =>
      program.job.imported
        ? []
        : [...mend(context, silencesBefore(window, times)), ...useProcessingTime(context, window)],
  };
}

function ofUntimed(context: PlannedText, window: StreamNode, source: StreamNode): TextReport {
  const { program } = context;
  return {
    message: `The job fails when a record of ${nameOf(source.operator)} reaches the event-time window ${nameOf(window.operator)}, as it has no timestamp. Assign timestamps and watermarks with \`withTimestampAssigner\`, or use processing time.`,
    span: spanOf(program, window),
    related: [{ span: spanOf(program, source), message: 'its records have no timestamps' }],
    fixes: () => useProcessingTime(context, window),
  };
}

/** Flink's session windows take a missing timestamp for a very early one. The others throw. */
function needsTimestamps({ program }: PlannedText, window: StreamNode): boolean {
  const step = stepOf(program, window.transformation);
  return hasOwnAssigner(step) ? !/\bEventTimeSessionWindows\b/.test(javaOf(step)) : step.variant !== 'session';
}

export const noWatermarks: TextRule = {
  code: 'no-watermarks',
  severity: 'warning',
  summary: 'An event-time window can get no watermarks, or no timestamps.',
  explanation: `An event-time window fires when the watermarks of all its inputs have passed its end. It never does if one
endless input has none: a source without \`watermarks\` and no \`watermarks\` step after it (a broadcast side counts
too), \`noWatermarks()\`, \`pipeline.auto-watermark-interval: 0\`, or a \`watermarks\` step whose subtasks do not all get
records after \`global\` or a key with too few values. Files, sockets and sequences have no timestamps either, so without
a timestamp assigner a tumbling or sliding window fails on their first record.

Nothing is reported in batch, in a sketch (a job in which a step still lacks its body), or where an import, a source or
an operator of your own, or a strategy that Sluice cannot read may supply watermarks.`,
  example: `source orders (kafka, servers: "localhost:9092", topic: "orders")
  |> keyBy(order) \`order -> order\`
  |> window latest (tumbling, size: 1m) \`(a, b) -> b\`
  |> sink out (print)`,

  *checkText(context) {
    const { program, plan, complete } = context;
    const { mode, nodes } = plan.streamGraph;
    if (!complete || mode === 'batch' || isSketch(program)) return;
    if (!nodes.some((node) => waitsForWatermarks(program, node))) return;
    const times: Time[] = [];
    let fed: Fed[] | undefined;
    for (const node of nodes) {
      const input = inputOf(context, node, times);
      const { endless, silence, untimed } = input;
      if (node.operator.kind === 'source' || node.operator.kind === 'watermarks') {
        times.push(ofClock(context, node, input, () => (fed ??= findFed(context, () => 'all'))[node.index]!));
      } else if ((silence ?? untimed) && waitsForWatermarks(program, node)) {
        if (untimed && needsTimestamps(context, node)) yield ofUntimed(context, node, untimed);
        else if (silence) yield ofSilence(context, node, silence, times);
        // Windows behind this one have the same cause.
        times.push({ endless });
      } else times.push({ endless, silence, untimed: untimed && keepsTimestamps(context, node) ? untimed : undefined });
    }
  },
};
