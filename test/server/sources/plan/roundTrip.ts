/** A job's tasks as Flink's REST answer has them and as Sluice plans them, in one form. */
import type { Plan } from '../../../../server/flink/plan.ts';
import type { StreamNode } from '../../../../server/flink/streamGraph.ts';

interface RestPlan {
  nodes: { id: string; parallelism: number; inputs?: { id: string; ship_strategy: string; exchange: string }[] }[];
}

export interface RestAnswer {
  plan: RestPlan;
  vertices?: { id: string; name: string; maxParallelism?: number; slotSharingGroupId?: string }[];
}

const byId = (a: { id: string }, b: { id: string }) => a.id.localeCompare(b.id);

export function realTasks({ plan, vertices = [] }: RestAnswer) {
  return plan.nodes.toSorted(byId).map(({ id, parallelism, inputs = [] }) => {
    const { name, maxParallelism, slotSharingGroupId: group } = vertices.find((vertex) => vertex.id === id) ?? {};
    const partners = vertices.filter((vertex) => vertex.slotSharingGroupId === group);
    return {
      id,
      parallelism,
      inputs: inputs
        .map(
          (input) =>
            `${input.id} ${/^\w+/.exec(input.ship_strategy)![0].toUpperCase()} ${input.exchange.replace(/_.*/, '')}`,
        )
        .sort(),
      // The language puts `Source: ` before every source's name.
      name: name?.replace(/^(?:CHAIN )?(?=DataSource|IterationSource)/, 'Source: '),
      maxParallelism,
      group: group && partners.map((vertex) => vertex.id).sort(),
    };
  });
}

/** Only with what the answer has too. */
export function plannedTasks({ jobGraph }: Plan, { vertices: [real] = [] }: RestAnswer) {
  return jobGraph.vertices.toSorted(byId).map((vertex) => ({
    id: vertex.id,
    parallelism: vertex.parallelism,
    inputs: vertex.inputs.map((edge) => `${edge.source.id} ${edge.partitioner} ${edge.result.type}`).sort(),
    name: real && vertex.name,
    maxParallelism: real?.maxParallelism && vertex.maxParallelism,
    group: real?.slotSharingGroupId && vertex.slotSharingGroup.vertices.map(({ id }) => id).sort(),
  }));
}

/** What a cluster would answer for `/jobs/ID` if it ran the plan. */
export function restAnswerOf({ jobGraph: { vertices } }: Plan, jid: string): string {
  const depthOf = (node: StreamNode, head: StreamNode): number =>
    node === head ? 0 : 1 + depthOf(node.inEdges[0]!.source, head);
  const line = (node: StreamNode, depth: number) =>
    `${depth ? `${'   '.repeat(depth - 1)}+- ` : ''}${node.operator.name}<br/>`;
  return JSON.stringify({
    jid,
    vertices: vertices.map(({ id, name, parallelism, maxParallelism, slotSharingGroup }) => ({
      id,
      name,
      parallelism,
      maxParallelism,
      slotSharingGroupId: `group ${slotSharingGroup.index}`,
    })),
    plan: {
      type: 'STREAMING',
      nodes: vertices.map(({ id, parallelism, head, operators, inputs }) => ({
        id,
        parallelism,
        description: operators.map((node) => line(node, depthOf(node, head))).join(''),
        inputs: inputs.map(({ source, partitioner }, num) => ({
          num,
          id: source.id,
          ship_strategy: partitioner,
          exchange: 'pipelined_bounded',
        })),
      })),
    },
  });
}
