/** What `--fail` and `--fail-task-manager` refer to. */
import { handleOf } from '../../../server/explain/tasks.ts';
import type { JobVertex } from '../../../server/flink/jobGraph.ts';
import type { Plan } from '../../../server/flink/plan.ts';
import { simulate } from '../../../server/flink/scheduler/schedule.ts';
import { closest, count, listed } from '../../../server/text/wording.ts';
import { printable } from '../../../server/text/printable.ts';
import { UsageError } from '../usage.ts';

/** By the name of a step, else by Flink's name or id of an operator or a task. */
function tasksNamed({ jobGraph, streamGraph }: Plan, name: string): JobVertex[] {
  const { vertices, vertexOf, operatorIds } = jobGraph;
  const written = streamGraph.nodes.filter(({ operator: { role } }) => role !== 'committer' && role !== 'tagger');
  const matches = [
    written.filter(({ operator }) => operator.handle === name).map(({ index }) => vertexOf[index]!),
    vertices.filter((vertex) => vertex.name === name || handleOf(vertex) === name),
    streamGraph.nodes
      .filter(({ operator, index }) => operator.name === name || operatorIds[index] === name)
      .map(({ index }) => vertexOf[index]!),
  ];
  return [...new Set(matches.find((found) => found.length))];
}

export function findSubtask(plan: Plan, written: string): { vertex: JobVertex; index: number } {
  const refuse = (why: string) => new UsageError(printable(`--fail ${written}: ${why}`));
  const [, name, digits] = /^(.+)#(\d+)$/s.exec(written) ?? [];
  if (!name) throw refuse('write an operator and the index of its subtask, as in parse#0');
  const tasks = tasksNamed(plan, name);
  const [vertex] = tasks;
  if (!vertex) {
    const names = [...new Set(plan.streamGraph.nodes.map(({ operator }) => operator.handle))];
    const meant = closest(name, names);
    throw refuse(`there is no operator ${name}; ${meant ? `did you mean ${meant}?` : `the job has ${listed(names)}`}`);
  }
  if (tasks.length > 1)
    throw refuse(
      `${tasks.length} tasks have that name; name the step, or use an id: ${listed(
        tasks.map(({ id }) => id),
        'or',
        4,
      )}`,
    );
  if (Number(digits) >= vertex.parallelism)
    throw refuse(`${name} has ${count(vertex.parallelism, 'subtask')}, and they count from 0`);
  return { vertex, index: Number(digits) };
}

export function checkTaskManager(plan: Plan, index: number): number {
  const taskManagers = plan.job.taskManagers ?? simulate(plan).taskManagers;
  if (index < taskManagers) return index;
  throw new UsageError(
    `--fail-task-manager ${index}: the job has ${count(taskManagers, 'TaskManager')}, and they count from 0`,
  );
}
