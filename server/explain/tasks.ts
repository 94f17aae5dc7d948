/** What messages and the command line call a task and its subtasks. */
import { indicesByTask } from '../flink/executionGraph.ts';
import type { JobVertex } from '../flink/jobGraph.ts';
import type { Plan } from '../flink/plan.ts';
import { code, listed } from '../text/wording.ts';
import { describeRanges } from './quantities.ts';

/** What `--fail` calls a task: its first operator. */
export function handleOf({ head: { operator } }: JobVertex): string {
  return operator.role === 'committer' || operator.role === 'tagger'
    ? `${operator.handle}.${operator.role === 'tagger' ? 'map' : 'committer'}`
    : operator.handle;
}

/** Ascending subtasks as "`parse`#0-3 and `out`#0". */
export function describeSubtasks(plan: Plan, subtasks: readonly number[], most = 4): string {
  const parts = [...indicesByTask(plan, subtasks)].map(
    ([vertex, indices]) => `${code(handleOf(vertex))}#${describeRanges(indices, 4).replaceAll(' ', '')}`,
  );
  return listed(parts, 'and', most);
}
