import type { Planned } from '../../flink/feasibility/planned.ts';
import type { StreamNode } from '../../flink/streamGraph.ts';
import { readIds, type Ids } from './ids.ts';
import { showsCode } from './sight.ts';

/** One of the two jobs of a comparison, with what is worked out once for all its operators. */
export interface Side extends Planned {
  nodes: StreamNode[];
  ids: Ids;
  /** In a job that was read from Flink: the names of its sinks, by which the other parts of a sink are recognised. */
  sinkNames: ReadonlySet<string>;
}

export function sideOf(planned: Planned): Side {
  const { nodes } = planned.plan.streamGraph;
  const sinkOf = ({ operator }: StreamNode) => /^(.*): Writer$/.exec(operator.name)?.[1] ?? [];
  const sinkNames = new Set(showsCode(planned.job) ? [] : nodes.flatMap(sinkOf));
  return { ...planned, nodes, ids: readIds(planned.plan), sinkNames };
}
