import type { Fix } from '../../grammar/syntax.ts';
import { stepOf } from '../sources/sluice/compile/program.ts';
import { setOptions } from '../sources/sluice/edits.ts';
import type { TextReport } from '../sources/sluice/compile/textReport.ts';
import type { JobVertex } from '../flink/jobGraph.ts';
import { partitionsByReader } from '../flink/kafka.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import { code, count, grouped, listed, nameOf, sentence } from '../text/wording.ts';
import { addIdleness } from './eventTime.ts';
import { findChangelogs, writeExchange } from '../fixes/exchangesInText.ts';
import { nearestParallelisms, rescaleTask } from '../fixes/parallelismInText.ts';
import { idleReaders, idleReadersFinish, readersOf, type Readers } from './readers.ts';
import { spanOf, type PlannedText, type TextRule } from '../sources/sluice/textRule.ts';
import { Stalls } from './stalls.ts';
import { fedAt, fedAtMost, type Fed } from './starvation.ts';
import { ends } from './stepFacts.ts';

/** Past this many partitions a reader, one more makes under 10% of difference. */
const NOTICEABLE = 10;

/** The highest parallelism that Flink allows. */
const MOST_SUBTASKS = 32768;

/** How far below the present parallelism a fix looks for one that leaves no subtask idle. */
const MOST_TRIES = 64;

type Found = Omit<TextReport, 'span'>;

function capAlone(context: PlannedText, { head, parallelismSetBy }: JobVertex, partitions: number): Fix[] {
  const { text, program } = context;
  const [edge, ...others] = head.outEdges;
  if (!edge || others.length || parallelismSetBy || edge.partition !== undefined || edge.target.inEdges.length > 1)
    return [];
  if (edge.partitioner !== 'FORWARD' || edge.target.parallelismOrigin === 'input') return [];
  const rebalance = !findChangelogs(context).has(head) && writeExchange(context, edge, 'rebalance');
  if (!rebalance) return [];
  const edits = [
    ...setOptions(text, stepOf(program, head.transformation).node, { parallelism: partitions }),
    ...rebalance,
  ];
  return [{ title: `Set the parallelism of ${head.operator.handle} to ${partitions}, then rebalance`, edits }];
}

/** A parallelism at which every subtask has a partition. */
function capOf(readers: Readers, parallelism: number): number | undefined {
  if (readers.type !== 'byTopic') return readers.type === 'even' ? readers.partitions : undefined;
  const widest = [...readers.topics.values()].reduce((a, b) => Math.max(a, b));
  const highest = Math.min(parallelism - 1, readers.partitions);
  for (let other = highest; other > Math.max(widest, highest - MOST_TRIES); other--)
    if (!partitionsByReader(readers.topics, other).includes(0)) return other;
  return widest;
}

function fedOf({ head, parallelism }: JobVertex, readers: Readers): Fed {
  const idle = idleReaders(readers, parallelism);
  if (!idle) return 'all';
  const counts = 'counts' in readers ? readers.counts : undefined;
  return counts ? fedAt([...counts.keys()].filter((reader) => counts[reader])) : fedAtMost(head, parallelism - idle);
}

const hasPartitions = ({ head, parallelism }: JobVertex, { partitions }: Readers) =>
  `${sentence(nameOf(head.operator))} has ${count(partitions, 'partition')} for ${grouped(parallelism)} subtasks`;

const DEALT = 'each topic is dealt out from a subtask that its name decides';

function splitByTopic({ text, program }: PlannedText, { head }: JobVertex, readers: Readers): Fix[] {
  if (readers.type !== 'total' || !readers.topics || readers.partitions % readers.topics.length) return [];
  const each = readers.partitions / readers.topics.length;
  const partitions = `(${readers.topics.map((topic) => `"${topic}": ${each}`).join(', ')})`;
  const edits = setOptions(text, stepOf(program, head.transformation).node, { partitions });
  return [{ title: `Write that each topic has ${count(each, 'partition')}`, edits }];
}

function ofIdle(context: PlannedText, vertex: JobVertex, readers: Readers, stalls: Stalls): Found {
  const { program, plan } = context;
  const { head, parallelism } = vertex;
  const step = stepOf(program, head.transformation);
  const ending = ends(program.job, step);
  // A bounded reader without work finishes, and is then not waited for.
  const stall =
    plan.streamGraph.mode === 'streaming' && !(ending ?? head.operator.bounded) ? stalls.of(head) : undefined;
  const idle = `${readers.type === 'total' ? 'at least ' : ''}${grouped(idleReaders(readers, parallelism))}`;
  const lower = {
    even: `Cap the parallelism at ${grouped(readers.partitions)}`,
    byTopic: 'Lower the parallelism',
    total: 'Write `partitions` by topic to find a parallelism that fits',
    otherTopics: '',
  }[readers.type];
  const cost = !stall
    ? `They and what is chained to them do no work. ${lower}.`
    : stall.doubt
      ? `They may hold back the event-time window ${nameOf(stall.window.operator)}: ${stall.doubt}. ${lower}.`
      : `They emit no watermarks, which stalls the event-time window ${nameOf(stall.window.operator)}: it never fires. ${lower}, or give ${nameOf(stall.clock.operator)} an \`idleness\`.`;
  return {
    // Idleness is no relief where the subtasks finish.
    severity: !stall && stalls.hasIdleness(head) && !idleReadersFinish(program.job, step) ? 'info' : undefined,
    message: `${hasPartitions(vertex, readers)}, ${readers.type === 'even' ? '' : `and ${DEALT}, `}which leaves ${idle} with nothing to read. ${cost}`,
    related:
      stall && !stall.doubt ? [{ span: spanOf(program, stall.window), message: 'this window never fires' }] : undefined,
    fixes() {
      const cap = capOf(readers, parallelism);
      const idleness = stall && addIdleness(context, stalls.clocksOf(head));
      return [
        ...(cap ? [...capAlone(context, vertex, cap), ...rescaleTask(context, vertex, [cap])] : []),
        ...(idleness?.length ? [{ title: 'Add idleness: 1m', edits: idleness }] : []),
        ...splitByTopic(context, vertex, readers),
      ];
    },
  };
}

function ofUneven(
  context: PlannedText,
  vertex: JobVertex,
  readers: Readers & { type: 'even' | 'byTopic' },
): Found | undefined {
  const { parallelism } = vertex;
  const { partitions } = readers;
  const share = partitions / parallelism;
  const least = readers.counts?.reduce((a, b) => Math.min(a, b)) ?? Math.floor(share);
  const most = readers.counts?.reduce((a, b) => Math.max(a, b)) ?? Math.ceil(share);
  if ((most - least) * NOTICEABLE < least) return undefined;
  const isEven = (other: number) =>
    partitions % other === 0 &&
    (readers.type === 'even' || partitionsByReader(readers.topics, other).every((own) => own === partitions / other));
  const [why, advice] =
    readers.type === 'even' ? ['', grouped(partitions)] : [`and ${DEALT}, `, "each topic's partitions"];
  return {
    severity: 'info',
    message: `${hasPartitions(vertex, readers)}, ${why}so some read ${grouped(most)} and others ${grouped(least)}, and the former fall behind first. Use a parallelism that divides ${advice}.`,
    fixes: () =>
      rescaleTask(context, vertex, nearestParallelisms(parallelism, Math.min(partitions, MOST_SUBTASKS), isEven)),
  };
}

function ofTotal(context: PlannedText, vertex: JobVertex, readers: Readers & { type: 'total' }): Found | undefined {
  const { parallelism } = vertex;
  // Then some topic has a partition for every subtask.
  if (parallelism === 1 || (readers.topics && readers.partitions > readers.topics.length * (parallelism - 1)))
    return undefined;
  return {
    severity: 'info',
    message: `${hasPartitions(vertex, readers)}, but ${DEALT}, so one number does not tell whether every subtask has something to read. Write \`partitions\` by topic, as in \`(orders: 4, payments: 2)\`.`,
    fixes: () => splitByTopic(context, vertex, readers),
  };
}

function ofBusy(context: PlannedText, vertex: JobVertex, readers: Readers): Found | undefined {
  if (readers.type === 'total') return ofTotal(context, vertex, readers);
  if (readers.type !== 'otherTopics') return ofUneven(context, vertex, readers);
  return {
    severity: 'info',
    message: `${sentence(nameOf(vertex.head.operator))} reads ${listed(readers.topics.map(code))}, but \`partitions\` has another list of topics, so Sluice cannot tell whether every subtask has something to read.`,
  };
}

export const idleSourceSubtasks: TextRule = {
  code: 'idle-source-subtasks',
  severity: 'warning',
  summary: 'A source has subtasks without a partition, or an uneven share of them.',
  explanation: `A partition has one reader, so subtasks beyond \`partitions\` read nothing. They emit no watermarks either,
and without \`idleness\` every event-time window downstream waits for them forever. The same holds for a later
\`watermarks\` step with a subtask that no record reaches, even if the source has \`idleness\`. Cap
the parallelism, or add \`idleness\`, after which the idle subtasks are only info. Partitions that divide unevenly over
the readers are info too, while the difference is 10% or more.

Flink deals out each Kafka topic by itself, from a subtask that the topic's name decides, so two topics of 2 partitions
can leave 2 of 4 subtasks idle. Give several topics as \`partitions: (orders: 2, payments: 2)\`. With one number for
them, Sluice reports what holds however they are divided, and otherwise asks for the counts.

In Flink 1.12 a source's \`idleness\` is enough, and Kafka's idle subtasks finish unless partitions are discovered
periodically, which stops [checkpoints](#never-commits) instead.

Count windows, processing-time windows and windows with a trigger of their own are not said to stall. Where an import,
or Java that Sluice cannot read, may hide idleness, the finding says that the window may be held back, and why.`,
  example: `config { parallelism.default: 8 }

source orders (kafka, partitions: 4)
  |> keyBy(customer)
  |> window total (tumbling, size: 1m)
  |> sink out (discard)`,

  *checkText(context) {
    const { program, plan } = context;
    const sources = new Map<StreamNode, [JobVertex, Readers]>();
    for (const vertex of plan.jobGraph.vertices) {
      const readers = readersOf(stepOf(program, vertex.head.transformation), vertex.parallelism);
      if (readers && vertex.parallelismSetBy !== 'adaptiveBound') sources.set(vertex.head, [vertex, readers]);
    }
    const fedIn = (source: StreamNode) => (sources.has(source) ? fedOf(...sources.get(source)!) : 'all');
    let stalls: Stalls | undefined;
    for (const [head, [vertex, readers]] of sources) {
      const found = idleReaders(readers, vertex.parallelism)
        ? ofIdle(context, vertex, readers, (stalls ??= new Stalls(context, fedIn)))
        : ofBusy(context, vertex, readers);
      if (found) yield { ...found, span: spanOf(program, head, 'partitions') };
    }
  },
};
