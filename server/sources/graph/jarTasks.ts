/** The job graph that Flink made of a jar. */
import { mapOperators, type ObservedTask } from '../../job/observed.ts';
import { partitionerOf, resultTypeOf } from '../real/exchanges.ts';
import type { ImportedOperator } from '../real/importedJob.ts';
import type { GraphTask } from './jarReport.ts';

const ifSet = (value: number) => (value > 0 ? value : undefined);

export function observedTask(
  { id, name, parallelism, maxParallelism, slotSharingGroup, operators, chainedSources, inputs }: GraphTask,
  operatorOf: (node: number) => ImportedOperator,
): ObservedTask<ImportedOperator> {
  const task: ObservedTask<number> = {
    id,
    name,
    parallelism: ifSet(parallelism),
    maxParallelism: ifSet(maxParallelism),
    slotSharingGroup,
    operators,
    chainedSources,
    inputs: inputs.map(({ from, partitioner, result }) => ({
      from,
      partitioner: partitionerOf(partitioner) ?? 'CUSTOM',
      result: resultTypeOf(result),
    })),
  };
  return mapOperators(task, operatorOf);
}
