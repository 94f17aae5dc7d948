/** Models 1.12's `SinkTransformationTranslator`, as changes to the Writer and the Committer of later versions. */
import type { Job, Transformation } from '../job/job.ts';

const labelOf = (name: string) => name.replace(/: (?:Writer|Committer)$/, '');

/** The transformations keep their places. The exchange before a Committer stays too, but nothing reads it. */
export function withFirstSinkApi(job: Job, batch: boolean): Job {
  const transformations = job.transformations.map((t): Transformation => {
    if (t.type !== 'operator') return t;
    if (t.role === 'writer') return { ...t, name: `Sink Writer: ${labelOf(t.name)}`, yields: false };
    if (t.role !== 'committer') return t;
    const exchange = job.transformations[t.inputs[0]!];
    return {
      ...t,
      name: `Sink Committer: ${labelOf(t.name)}`,
      inputs: exchange?.type === 'partition' ? [exchange.input] : t.inputs,
      chaining: undefined,
      ...(batch && { nonParallel: true, maxParallelism: 1 }),
    };
  });
  return { ...job, transformations };
}
