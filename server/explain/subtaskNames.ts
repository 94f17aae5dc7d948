/** Finds the subtask that a user names, as in `--fail parse#0`. */
import type { JobVertex } from '../flink/jobGraph.ts';
import type { Plan } from '../flink/plan.ts';
import { closest, count, listed } from '../text/wording.ts';
import { handleOf } from './tasks.ts';

/** The message says why the name fits no subtask, or several. */
export class NoSuchSubtask extends Error {}

export interface NamedSubtask {
  vertex: JobVertex;
  index: number;
  /** Its number among all subtasks of the job. */
  subtask: number;
}

/** By the name of a step, else by Flink's name or id of an operator or a task. */
function tasksNamed({ jobGraph: { vertices, operatorIds } }: Plan, name: string): JobVertex[] {
  const tests: ((task: JobVertex) => boolean)[] = [
    ({ operators }) =>
      operators.some(({ operator: { role, handle } }) => role !== 'committer' && role !== 'tagger' && handle === name),
    (task) => task.name === name || handleOf(task) === name,
    ({ operators }) => operators.some(({ operator, index }) => operator.name === name || operatorIds[index] === name),
  ];
  return tests.map((test) => vertices.filter(test)).find((found) => found.length) ?? [];
}

/** Throws `NoSuchSubtask`. */
export function findSubtask(plan: Plan, written: string): NamedSubtask {
  const [, name, digits] = /^(.+)#(\d+)$/s.exec(written) ?? [];
  if (!name) throw new NoSuchSubtask('write an operator and the index of its subtask, as in parse#0');
  const tasks = tasksNamed(plan, name);
  const [vertex] = tasks;
  if (!vertex) {
    const names = [...new Set(plan.streamGraph.nodes.map(({ operator }) => operator.handle))];
    const meant = closest(name, names);
    const hint = meant ? `did you mean ${meant}?` : `the job has ${listed(names)}`;
    throw new NoSuchSubtask(`there is no operator ${name}; ${hint}`);
  }
  if (tasks.length > 1) {
    const ids = tasks.map(({ id }) => id);
    throw new NoSuchSubtask(
      `${tasks.length} tasks have that name; name the step, or use an id: ${listed(ids, 'or', 4)}`,
    );
  }
  const index = Number(digits);
  if (index >= vertex.parallelism)
    throw new NoSuchSubtask(`${name} has ${count(vertex.parallelism, 'subtask')}, and they count from 0`);
  const before = plan.jobGraph.vertices.slice(0, vertex.index);
  return { vertex, index, subtask: before.reduce((sum, { parallelism }) => sum + parallelism, index) };
}
