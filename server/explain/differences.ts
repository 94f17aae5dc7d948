/** Where the model and Flink's own job graph disagree, in words. */
import type { Difference } from '../flink/observedGraph.ts';
import { grouped } from '../text/wording.ts';
import { nameOf } from './names.ts';

export const DIFFERENCE_NOTE = "The tasks shown are Flink's own, and what a change would do to them is unknown.";

/** One sentence. */
export function explainDifference(difference: Difference): string {
  const name = nameOf(difference.node.operator);
  switch (difference.type) {
    case 'chain': {
      const from = nameOf(difference.edge.source.operator);
      return difference.isChainedByFlink
        ? `Flink chains ${from} to ${name}, which Sluice would not.`
        : `Flink does not chain ${from} to ${name}, as Sluice would.`;
    }
    case 'exchange': {
      const { edge, flink, model } = difference;
      const [real, expected] = [flink, model].map(({ result, partitioner }) => `${result} ${partitioner}`);
      return `Flink makes the exchange from ${nameOf(edge.source.operator)} to ${name} ${real}, where Sluice expects ${expected}.`;
    }
    case 'id':
      return `Flink gives the task of ${name} the id ${difference.flink}, where Sluice expects ${difference.model}.`;
    case 'parallelism':
    case 'maxParallelism': {
      const what = difference.type === 'parallelism' ? 'parallelism' : 'max parallelism';
      return `Flink gives the task of ${name} ${what} ${grouped(difference.flink)}, where Sluice expects ${grouped(difference.model)}.`;
    }
    case 'slotSharingGroup': {
      const both = `${name} and ${nameOf(difference.other.operator)}`;
      return difference.isSharedByFlink
        ? `Flink lets ${both} share slots, which Sluice would not.`
        : `Flink does not let ${both} share slots, as Sluice would.`;
    }
  }
}
