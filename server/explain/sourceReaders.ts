/** How a source's partitions fall to its subtasks. */
import { idleReaders, sharesOf, type KnownReaders, type Readers } from '../flink/sourceReaders.ts';
import type { Stall } from '../flink/watermarks/stalls.ts';
import type { Job, Operator } from '../job/job.ts';
import { code, count, grouped, listed, sentence } from '../text/wording.ts';
import { nameOf } from './names.ts';
import { explainStall } from './watermarks.ts';

const DEALT = 'each topic is dealt out from a subtask that its name decides';

const hasPartitions = (source: Operator, { partitions }: Readers, subtasks: number) =>
  `${sentence(nameOf(source))} has ${count(partitions, 'partition')} for ${grouped(subtasks)} subtasks`;

function remedyFor({ type, partitions }: Readers): string {
  if (type === 'even') return `Cap the parallelism at ${grouped(partitions)}`;
  return type === 'byTopic' ? 'Lower the parallelism' : 'Write `partitions` by topic to find a parallelism that fits';
}

export function explainIdleReaders(job: Job, source: Operator, readers: Readers, subtasks: number, stall?: Stall) {
  const why = readers.type === 'even' ? '' : `and ${DEALT}, `;
  const idle = `${readers.type === 'total' ? 'at least ' : ''}${grouped(idleReaders(readers, subtasks))}`;
  return `${hasPartitions(source, readers, subtasks)}, ${why}which leaves ${idle} with nothing to read. ${explainStall(job, stall, remedyFor(readers))}`;
}

export function explainUnevenReaders(source: Operator, readers: KnownReaders, subtasks: number): string {
  const { least, most } = sharesOf(readers, subtasks);
  const [why, divided] =
    readers.type === 'even' ? ['', grouped(readers.partitions)] : [`and ${DEALT}, `, "each topic's partitions"];
  return `${hasPartitions(source, readers, subtasks)}, ${why}so some read ${grouped(most)} and others ${grouped(least)}, and the former fall behind first. Use a parallelism that divides ${divided}.`;
}

/** Why it is not known whether every subtask has a partition. */
export function explainUnknownReaders(source: Operator, readers: Exclude<Readers, KnownReaders>, subtasks: number) {
  return readers.type === 'total'
    ? `${hasPartitions(source, readers, subtasks)}, but ${DEALT}, so one number does not tell whether every subtask has something to read. Write \`partitions\` by topic, as in \`(orders: 4, payments: 2)\`.`
    : `${sentence(nameOf(source))} reads ${listed(readers.topics.map(code))}, but \`partitions\` has another list of topics, so Sluice cannot tell whether every subtask has something to read.`;
}
