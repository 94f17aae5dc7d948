/**
 * A job graph says which task feeds which, but not from which operator, into which input, or what was declared first.
 * Generated ids depend on all three, so the wiring that reproduces the most of the real ids is searched for.
 */
import type { Job, Operator } from '../../job/job.ts';
import { buildJobGraph } from '../../flink/jobGraphGenerator.ts';
import { buildStreamGraph } from '../../flink/streamGraph.ts';
import { membersOf } from '../../job/observed.ts';
import { configure } from '../../job/settings.ts';
import { entryOf } from '../real/entryOf.ts';
import { JAVA_WORDS, ORIGINS_IN } from '../real/formats.ts';
import { DEFAULT_VERSION } from '../../job/versions.ts';
import type { ImportedEdge, ImportedOperator } from '../real/importedJob.ts';
import { isSink } from '../real/operatorNames.ts';
import { sqlNumber } from '../../flink/sqlOperators.ts';
import { consumersIn, needsFirst, producersOf } from '../real/order.ts';

export interface Task {
  /** The head first. Its edges are the task's inputs. */
  operators: [ImportedOperator, ...ImportedOperator[]];
  /** In the order of the head's inputs. Where they stand among its other inputs is not shown. */
  chainedSources: ImportedOperator[];
  /** In Flink's order. */
  inputs: Task[];
}

/** Operators and edges planned, summed over all tries. */
const SEARCH_BUDGET = 100_000;
const COST = { wrongName: 1000, wrongId: 8, looseEnd: 6, inputOrder: 1 };

const headOf = (task: Task) => task.operators[0];

/** The same numbers on every run, so that a plan always gives the same file. */
function seededRandom(): (below: number) => number {
  let seed = 1;
  return (below) => (seed = (seed * 48271) % 2147483647) % below;
}

class Wiring {
  /** The operators that may be the start of each edge between tasks. */
  private readonly outlets = new Map<ImportedEdge, ImportedOperator[]>();
  /** Last operators of chains that are no sinks, so that another task probably reads them. */
  private readonly looseEnds = new Set<ImportedOperator>();
  /** The operator that the description lists before it under the same producer, and so was declared before it. */
  private readonly elder = new Map<ImportedOperator, ImportedOperator>();
  /** For each head, what keeps the model's chains the same as the real ones. */
  private readonly chaining: Map<ImportedOperator, Operator['chaining']>;
  private readonly random = seededRandom();
  private wishedOrder: ImportedOperator[];

  constructor(private readonly tasks: Task[]) {
    this.chaining = new Map(
      tasks.map(({ operators: [head, ...rest] }) => [head, head.chaining ?? (rest.length ? 'head' : 'never')]),
    );
    // Flink lists a task after those it feeds, but siblings and sources as they were declared.
    const sourcesFirst = tasks.toSorted((a, b) => Math.sign(a.inputs.length) - Math.sign(b.inputs.length));
    const declared = needsFirst(sourcesFirst, (task) => task.inputs);
    const readers = new Map(tasks.map((task) => [task, new Map<ImportedEdge, ImportedOperator>()]));
    const taskOf = new Map(tasks.map((task) => [headOf(task), task]));
    // So far each edge starts at the head of the task that it comes from.
    for (const head of declared.map(headOf))
      for (const edge of head.edges) entryOf(readers, entryOf(taskOf, edge.from)).set(edge, head);
    for (const [task, edges] of readers) this.guessOutlets(task, edges);
    for (const task of tasks)
      for (const from of task.chainedSources) headOf(task).edges.push({ from, partitioner: 'FORWARD' });
    this.wishedOrder = declared.flatMap(membersOf);
    if (this.wishedOrder.every((operator) => sqlNumber(operator) >= 0))
      this.wishedOrder.sort((a, b) => sqlNumber(a) - sqlNumber(b));
  }

  private guessOutlets({ operators }: Task, readers: Map<ImportedEdge, ImportedOperator>): void {
    const youngest = new Map<ImportedOperator, ImportedOperator>();
    for (const operator of operators.slice(1))
      for (const { from } of operator.edges) {
        const elder = youngest.get(from);
        if (elder) this.elder.set(operator, elder);
        youngest.set(from, operator);
      }
    const emitting = operators.filter((operator) => !isSink(operator));
    const outlets = emitting.length ? emitting : operators;
    const loose = emitting.filter((operator) => !youngest.has(operator));
    if (readers.size) for (const operator of loose) this.looseEnds.add(operator);
    const numbers = outlets.map(sqlNumber);
    [...readers].forEach(([edge, reader], index) => {
      const number = sqlNumber(reader);
      const justBefore = outlets[numbers.findLastIndex((other) => other < number)];
      edge.from = justBefore ?? loose[index] ?? loose.at(-1) ?? outlets.at(-1) ?? edge.from;
      this.outlets.set(edge, outlets);
    });
  }

  order(): ImportedOperator[] {
    return needsFirst(this.wishedOrder, (operator) => producersOf(operator).concat(this.elder.get(operator) ?? []));
  }

  /** How far it is from the real job. */
  private misfit(): number {
    const operators = this.order();
    const places = new Map(operators.map((operator, index) => [operator, index]));
    const transformations = operators.map((operator): Operator => ({
      type: 'operator',
      call: '',
      role: operator.edges.length ? 'operator' : 'source',
      kind: 'operator',
      name: '',
      handle: '',
      inputs: operator.edges.map(({ from }) => entryOf(places, from)),
      chaining: this.chaining.get(operator),
      keyed: false,
      stateful: 'unknown',
    }));
    const job: Job = {
      version: DEFAULT_VERSION,
      origins: ORIGINS_IN.restPlan,
      words: JAVA_WORDS,
      ...configure([], DEFAULT_VERSION).configuration,
      transformations,
    };
    const { vertices } = buildJobGraph(job, buildStreamGraph(job));
    const byHead = new Map(vertices.map((vertex) => [operators[vertex.head.transformation], vertex]));
    const vertexFor = (task: Task) => entryOf(byHead, headOf(task));
    const read = new Set(operators.flatMap(producersOf));
    let misfit = 0;
    for (const end of this.looseEnds) if (!read.has(end)) misfit += COST.looseEnd;
    for (const task of this.tasks) {
      const { id, inputs, chainedSources } = vertexFor(task);
      if (task.chainedSources.some((source, index) => places.get(source) !== chainedSources[index]?.index))
        misfit += COST.wrongName;
      if (id !== headOf(task).id) misfit += COST.wrongId;
      if (task.inputs.some((input, index) => vertexFor(input) !== inputs[index]?.source)) misfit += COST.inputOrder;
    }
    return misfit;
  }

  private pick<Item>(items: Item[]): Item | undefined {
    return items[this.random(items.length || 1)];
  }

  private moved<Item>(items: Item[], item: Item): Item[] {
    return items.filter((other) => other !== item).toSpliced(this.random(items.length), 0, item);
  }

  private changeOneTask(): void {
    const task = this.pick(this.tasks);
    if (!task) return;
    const head = headOf(task);
    const edge = this.pick(head.edges);
    const outlets = edge && this.outlets.get(edge);
    if (outlets && this.random(2)) edge.from = this.pick(outlets) ?? edge.from;
    if (edge && this.random(2)) head.edges = this.moved(head.edges, edge);
    const operator = this.random(3) ? head : this.pick(membersOf(task));
    if (operator && this.random(3)) this.wishedOrder = this.moved(this.wishedOrder, operator);
  }

  /** Gives a function that brings the present wiring back. */
  private snapshot(): () => void {
    const { wishedOrder } = this;
    const heads = this.tasks.map(headOf).map((head) => ({ head, edges: head.edges }));
    const starts = heads.flatMap(({ edges }) => edges.map((edge) => ({ edge, from: edge.from })));
    return () => {
      this.wishedOrder = wishedOrder;
      for (const { head, edges } of heads) head.edges = edges;
      for (const { edge, from } of starts) edge.from = from;
    };
  }

  /** Keeps each random change that fits no worse, and now and then one that does, since a better fit may need two at once. */
  improve(): void {
    let present = this.misfit();
    let best = { misfit: present, restore: this.snapshot() };
    const budget = SEARCH_BUDGET / (this.wishedOrder.length + this.outlets.size);
    for (
      let tries = 0, patience = 100 * this.tasks.length;
      best.misfit && tries < Math.min(budget, patience);
      tries++
    ) {
      const undo = this.snapshot();
      this.changeOneTask();
      const misfit = this.misfit();
      if (misfit <= present || (misfit <= best.misfit + COST.wrongId && !this.random(20))) present = misfit;
      else undo();
      if (misfit >= best.misfit) continue;
      best = { misfit, restore: this.snapshot() };
      patience += tries;
    }
    best.restore();
  }
}

/** A job graph shows where a chain ends, but not why. Where nothing else explains it, the program must have asked. */
function keepChainsApart(task: Task, readers: Map<ImportedOperator, ImportedOperator[]>): void {
  const head = headOf(task);
  const wouldChain = ({ partitioner, from, exchange }: ImportedEdge) =>
    partitioner === 'FORWARD' && from.slotSharingGroup === head.slotSharingGroup && exchange !== 'blocking';
  if (!task.chainedSources.length) {
    if (head.edges.length === 1 && head.edges.every(wouldChain)) head.chaining = 'head';
    return;
  }
  head.edges.forEach((edge, input) => {
    const { from } = edge;
    edge.input = input;
    const isLoneSource = from.id !== undefined && !from.edges.length && readers.get(from)?.length === 1;
    if (isLoneSource && wouldChain(edge)) from.chaining = 'never';
  });
}

/** Gives the operators in their order of declaration. */
export function wireTasks(tasks: Task[]): ImportedOperator[] {
  const wiring = new Wiring(tasks);
  wiring.improve();
  const readers = consumersIn(wiring.order());
  for (const task of tasks) keepChainsApart(task, readers);
  return wiring.order();
}
