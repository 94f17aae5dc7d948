/** Reads the operators of each task in a REST answer. */
import type { ObservedTask } from '../../job/observed.ts';
import { partitionerOf, resultTypeOf } from '../real/exchanges.ts';
import { ImportError, type ImportedOperator } from '../real/importedJob.ts';
import { nameByDescription } from '../real/operatorNames.ts';
import { readDescription, splitChainedSources, splitName } from './chainText.ts';
import type { Node, Vertex } from './restAnswer.ts';
import type { Task } from './wiring.ts';

export const INDEX_PREFIX = /^\[vertex-\d+\]/;

/** A task's name tells best which sources are chained into it, since a source may describe itself in any way. */
function takeChainedSources(head: ImportedOperator, isNamed: boolean): ImportedOperator[] {
  const [description, ...descriptions] = splitChainedSources(head.description ?? '');
  const [name, ...names] = isNamed
    ? splitChainedSources(head.name)
    : [nameByDescription(description), ...descriptions.map(nameByDescription)];
  if (!names.length) return [];
  Object.assign(head, { name, description, chaining: 'headWithSources' });
  return names.map((source, index) => ({
    name: source,
    description: descriptions.length === names.length ? descriptions[index] : undefined,
    parallelism: head.parallelism,
    edges: [],
  }));
}

export function readTask(node: Node, vertex: Vertex | undefined): Task {
  const { links, style } = readDescription(node.description);
  const [first] = links;
  if (first && style === 'arrows') first.text = first.text.replace(INDEX_PREFIX, '');
  const names = vertex && splitName(vertex.name.replace(INDEX_PREFIX, '').replace(/^CHAIN /, ''), links);
  const parallelism = vertex?.parallelism ?? node.parallelism;
  const operators: ImportedOperator[] = [];
  for (const [index, { text, parent }] of links.entries()) {
    const from = operators[parent];
    const name = names?.[index] ?? nameByDescription(text);
    operators.push({ name, description: text, parallelism, edges: from ? [{ from, partitioner: 'FORWARD' }] : [] });
  }
  const [head, ...chained] = operators;
  if (!head) throw new ImportError(`The task ${node.id} has no operators, which no task of Flink has.`);
  Object.assign(head, { id: node.id, observedMaxParallelism: vertex?.maxParallelism ?? undefined });
  return { operators: [head, ...chained], chainedSources: takeChainedSources(head, names !== undefined), inputs: [] };
}

/** What the answer says of each task, before anything is inferred from it. */
export function observedTasks(
  taskOf: Map<Node, Task>,
  vertexOf: Map<string, Vertex>,
): ObservedTask<ImportedOperator>[] {
  const groupIds = [...taskOf.keys()].map(({ id }) => vertexOf.get(id)?.slotSharingGroupId);
  const groups = new Map(groupIds.every(Boolean) ? groupIds.map((id, index) => [id, index]) : []);
  return [...taskOf].map(([{ id, inputs }, { operators, chainedSources }]) => ({
    id,
    name: vertexOf.get(id)?.name,
    parallelism: operators[0].parallelism,
    maxParallelism: operators[0].observedMaxParallelism,
    slotSharingGroup: groups.get(vertexOf.get(id)?.slotSharingGroupId),
    operators,
    chainedSources,
    inputs: inputs.map((input) => ({
      from: input.id,
      partitioner: partitionerOf(input.ship_strategy) ?? 'CUSTOM',
      result: resultTypeOf(input.exchange),
    })),
  }));
}
