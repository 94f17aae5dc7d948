/** Names what a finding is about, for a job that has no text to point into. */
import type { Plan } from '../flink/plan.ts';
import type { StreamNode } from '../flink/streamGraph.ts';
import type { Subject } from '../job/subject.ts';
import { code } from '../text/wording.ts';

const KINDS = {
  operator: 'operator',
  exchange: 'the exchange before operator',
  sideOutput: 'a side output of operator',
};

export type NamedSubject =
  /** An exchange goes by the operator that reads it, a side output by the one that writes it. Names are Flink's, and tasks count from 1. */
  | { subject: keyof typeof KINDS; operator: string; task: string; taskId: string; taskNumber: number }
  | { subject: 'setting'; setting: string }
  | { subject: 'job' };

const operatorKey = ({ call, role }: { call: string; role: string }) => `${role} ${call}`;

function nodesBySubject({ job, streamGraph }: Plan): Map<string, StreamNode> {
  const nodes = new Map(streamGraph.nodes.map((node) => [operatorKey(node.operator), node]));
  for (const { partition, target } of streamGraph.edges.toReversed()) {
    const exchange = partition === undefined ? undefined : job.transformations[partition];
    if (exchange) nodes.set(`exchange ${exchange.call}`, target);
  }
  const nodeAt = new Map(streamGraph.nodes.map((node) => [node.transformation, node]));
  for (const output of job.transformations) {
    const writer = output.type === 'sideOutput' && nodeAt.get(output.input);
    if (writer) nodes.set(`sideOutput ${output.call}`, writer);
  }
  return nodes;
}

/** What is in no task, as in a job that could not be planned, counts as the job. */
export function subjectNamer(plan: Plan | undefined): (subject: Subject | undefined) => NamedSubject {
  const nodes = plan && nodesBySubject(plan);
  return (subject) => {
    if (subject?.type === 'setting') return { subject: 'setting', setting: subject.key };
    if (!subject || subject.type === 'job') return { subject: 'job' };
    const node = nodes?.get(subject.type === 'operator' ? operatorKey(subject) : `${subject.type} ${subject.call}`);
    const task = node && plan?.jobGraph.vertexOf[node.index];
    if (!task) return { subject: 'job' };
    return {
      subject: subject.type,
      operator: node.operator.name,
      task: task.name,
      taskId: task.id,
      taskNumber: task.index + 1,
    };
  };
}

/** "operator `parse` in task 2, `parse -> out: Writer`". */
export function describeSubject(named: NamedSubject): string {
  if (named.subject === 'job') return 'the job';
  if (named.subject === 'setting') return `the setting ${code(named.setting)}`;
  return `${KINDS[named.subject]} ${code(named.operator)} in task ${named.taskNumber}, ${code(named.task)}`;
}
