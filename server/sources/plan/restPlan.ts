/** Reads the REST answers for `/jobs/ID/plan` (from `JsonPlanGenerator`) and `/jobs/ID`: the job graph. */
import * as v from 'valibot';
import { DisjointSets } from '../../flink/disjointSets.ts';
import type { ObservedTask } from '../../job/observed.ts';
import { count } from '../../text/wording.ts';
import { readDescription, splitChainedSources, splitName } from './chainText.ts';
import { ImportError, type ImportedJob, type ImportedOperator } from '../real/importedJob.ts';
import { isIteration, ITERATION_NOTE, nameByDescription } from '../real/operatorNames.ts';
import { partitionerOf, resultTypeOf } from '../real/exchanges.ts';
import { checkSize, indexById, Parallelism, readAs, readShipStrategy } from './schema.ts';
import { membersOf, wireTasks, type Task } from './wiring.ts';

const Id = v.pipe(v.string(), v.toLowerCase(), v.regex(/^[\da-f]{32}$/));

const Input = v.object({
  id: Id,
  num: v.nullish(v.number(), 0),
  ship_strategy: v.nullish(v.string(), 'FORWARD'),
  exchange: v.nullish(v.pipe(v.string(), v.toLowerCase()), 'pipelined'),
});

const Node = v.object({
  id: Id,
  parallelism: Parallelism,
  description: v.string(),
  inputs: v.nullish(v.array(Input), []),
});
type Node = v.InferOutput<typeof Node>;

const Vertex = v.object({
  id: Id,
  name: v.string(),
  parallelism: v.nullish(Parallelism),
  maxParallelism: v.nullish(Parallelism),
  slotSharingGroupId: v.nullish(v.string()),
});
type Vertex = v.InferOutput<typeof Vertex>;

const Answer = v.object({
  jid: v.nullish(v.string()),
  name: v.nullish(v.string()),
  state: v.nullish(v.string()),
  maxParallelism: v.nullish(Parallelism),
  'job-type': v.nullish(v.string()),
  'pending-operators': v.nullish(v.number(), 0),
  vertices: v.nullish(v.array(Vertex), []),
  plan: v.object({
    jid: v.nullish(v.string()),
    name: v.nullish(v.string()),
    type: v.nullish(v.string()),
    nodes: v.nullish(v.array(Node), []),
  }),
});

const INDEX_PREFIX = /^\[vertex-\d+\]/;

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

function readTask(node: Node, vertex: Vertex | undefined): Task {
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
function observedTasks(taskOf: Map<Node, Task>, vertexOf: Map<string, Vertex>): ObservedTask<ImportedOperator>[] {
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

/** Gives the config under which the fewest edges need an `exchange` of their own. */
function batchConfig(exchanges: string[]): Record<string, string> {
  const hybrid = exchanges.find((exchange) => /^hybrid_(?:full|selective)$/.test(exchange));
  const isPipelined = (exchange: string) => exchange.startsWith('pipelined');
  const allPipelined = exchanges.length > 0 && exchanges.every(isPipelined);
  const mode = hybrid?.toUpperCase() ?? (allPipelined ? 'PIPELINED' : undefined);
  return {
    'execution.runtime-mode': 'BATCH',
    ...(mode && { 'execution.batch-shuffle-mode': `ALL_EXCHANGES_${mode}` }),
    // The adaptive batch scheduler refuses pipelined exchanges.
    ...(exchanges.some(isPipelined) && { 'jobmanager.scheduler': 'Default' }),
  };
}

/** Numbers the sets of tasks that the chosen inputs link. */
function linkedBy(nodes: Node[], links: (input: Node['inputs'][number]) => boolean): Int32Array {
  const places = new Map(nodes.map(({ id }, index) => [id, index]));
  const sets = new DisjointSets(nodes.length);
  nodes.forEach(({ inputs }, index) => inputs.filter(links).forEach(({ id }) => sets.join(places.get(id)!, index)));
  return sets.number().setOf;
}

/** Flink gives no names. The largest group becomes `default`; in batch, every group that is exactly one region does. */
function nameGroups(nodes: Node[], groupIds: unknown[], isBatch: boolean): string[] {
  const regions = linkedBy(nodes, ({ exchange }) => exchange.startsWith('pipelined'));
  const members = new Map<unknown, number[]>(groupIds.map((id) => [id, []]));
  groupIds.forEach((id, index) => members.get(id)!.push(index));
  const names = new Map<unknown, string>();
  const homes = new Set<number>();
  for (const [id, tasks] of [...members].sort(([, a], [, b]) => b.length - a.length)) {
    const home = isBatch ? regions[tasks[0]!]! : 0;
    const isDefault = !homes.has(home) && (!isBatch || tasks.every((task) => regions[task] === home));
    if (!isDefault) continue;
    homes.add(home);
    names.set(id, 'default');
  }
  // Flink lists consumers first.
  let named = 1;
  for (const id of groupIds.toReversed()) if (!names.has(id)) names.set(id, `group${++named}`);
  return groupIds.map((id) => names.get(id)!);
}

/** No program can ask for `FORWARD` between two parallelisms, so such tasks were rescaled after they were planned. */
function takeOverrides(nodes: Node[], tasks: Task[]): string {
  const groups = linkedBy(nodes, ({ ship_strategy }) => /^forward$/i.test(ship_strategy));
  const planned = new Map<number, number>();
  tasks.forEach(({ operators }, index) => {
    const lowest = Math.min(operators[0].parallelism ?? Infinity, planned.get(groups[index]!) ?? Infinity);
    if (lowest < Infinity) planned.set(groups[index]!, lowest);
  });
  const overrides = tasks.flatMap((task, index) => {
    const { id, parallelism } = task.operators[0];
    const common = planned.get(groups[index]!);
    for (const operator of membersOf(task)) operator.parallelism = common;
    return parallelism === undefined || parallelism === common ? [] : [`${id}:${parallelism}`];
  });
  return overrides.join();
}

/** With high availability, every version of an application may run under one id, which is then mostly zeros. */
const isOwnId = (jobId: string) => /^[\da-f]{32}$/.test(jobId) && !/0{12}/.test(jobId);

export function readRestPlan(json: Record<string, unknown>): ImportedJob {
  const answer = readAs(Answer, 'plan' in json ? json : { plan: json });
  const { plan, vertices } = answer;
  const { nodes } = plan;
  const inputs = nodes.flatMap((node) => node.inputs);
  checkSize('edges', inputs.length);
  if (!nodes.length && answer.state === 'FAILED')
    throw new ImportError('The job failed before Flink had planned it, so it has no plan.');
  const nodeOf = indexById(nodes);
  const vertexOf = new Map(vertices.map((vertex) => [vertex.id, vertex]));
  let size = 0;
  const taskOf = new Map(
    nodes.map((node) => {
      const task = readTask(node, vertexOf.get(node.id));
      checkSize('operators', (size += membersOf(task).length));
      return [node, task];
    }),
  );
  const tasks = [...taskOf.values()];
  const observed = observedTasks(taskOf, vertexOf);

  const exchanges = inputs.map(({ exchange }) => exchange);
  const isBatch =
    (plan.type ?? answer['job-type']) === 'BATCH' || exchanges.some((exchange) => !exchange.startsWith('pipelined'));
  const config = isBatch ? batchConfig(exchanges) : {};
  const usual = { ALL_EXCHANGES_PIPELINED: 'pipelined', '': 'blocking' }[config['execution.batch-shuffle-mode'] ?? ''];
  const notes = new Set<string>();
  for (const [node, task] of taskOf)
    for (const input of node.inputs.toSorted((a, b) => a.num - b.num)) {
      const producer = taskOf.get(nodeOf(input.id))!;
      const exchange = (['pipelined', 'blocking'] as const).find((mode) => input.exchange.startsWith(mode));
      task.inputs.push(producer);
      task.operators[0].edges.push({
        from: producer.operators[0],
        ...readShipStrategy(input.ship_strategy, notes),
        exchange: isBatch && exchange !== usual ? exchange : undefined,
      });
    }

  const groupIds = nodes.map(({ id }) => vertexOf.get(id)?.slotSharingGroupId);
  if (groupIds.every(Boolean))
    nameGroups(nodes, groupIds, isBatch).forEach((name, index) => {
      for (const operator of membersOf(tasks[index]!)) operator.slotSharingGroup = name;
      if (name !== 'default') notes.add('The slot sharing groups are real, but their names are made up.');
    });
  else if (vertices.length) notes.add('This version of Flink does not give slot sharing groups either.');

  const overrides = takeOverrides(nodes, tasks);
  if (overrides) config['pipeline.jobvertex-parallelism-overrides'] = overrides;
  if (answer.maxParallelism) config['pipeline.max-parallelism'] = String(answer.maxParallelism);
  if (vertices.length && vertices.every(({ name }) => INDEX_PREFIX.test(name)))
    config['pipeline.vertex-name-include-index-prefix'] = 'true';

  if (tasks.some(({ operators }) => isIteration(operators[0]))) notes.add(ITERATION_NOTE);
  const pending = answer['pending-operators'];
  if (pending > 0)
    notes.add(
      `This adaptive batch job had not finished: these are the tasks created so far, and ${count(pending, 'more operator')} had none yet. Import it again once it has finished.`,
    );
  else if (isBatch && !config['jobmanager.scheduler'] && answer.state !== 'FINISHED')
    notes.add('While an adaptive batch job runs, its plan may have only the tasks created so far.');

  const jobId = answer.jid ?? plan.jid ?? '';
  return {
    format: vertices.length ? 'restJob' : 'restPlan',
    name: answer.name ?? plan.name ?? undefined,
    jobId: isOwnId(jobId) ? jobId : undefined,
    config,
    operators: wireTasks(tasks),
    tasks: observed,
    notes: [...notes],
  };
}
