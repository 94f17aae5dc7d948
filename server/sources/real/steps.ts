/** Chooses the kind of call that stands for each operator: the most specific one of which Flink makes the same graph. */
import { STEPS, type Kind, type OptionValues } from '../../../grammar/catalogue.ts';
import { entryOf } from './entryOf.ts';
import type { ImportedEdge, ImportedOperator } from './importedJob.ts';
import { hasTwoInputs, kindByName, statefulByName, windowOf } from './operatorNames.ts';
import { consumersIn } from './order.ts';

export interface Step {
  operator: ImportedOperator;
  kind: Kind;
  label: string;
  /** A window's shape, or `print`. */
  variant?: string;
  /** The options that belong to its kind. */
  details: OptionValues;
  /** The edges of each input. */
  inputs: ImportedEdge[][];
  /** A sink's second operator, which has no step of its own. */
  committer?: ImportedOperator;
  stateful?: boolean;
}

function inputsOf(operator: ImportedOperator): ImportedEdge[][] {
  const { edges } = operator;
  const inputs: ImportedEdge[][] = [];
  const broadcasts = edges.filter(({ partitioner }) => partitioner === 'BROADCAST').length;
  const isPair = edges.length === 2 && (hasTwoInputs(operator) || broadcasts === 1);
  edges.forEach((edge, index) => {
    const isNext = edge.input === undefined ? isPair : edge.input !== edges[index - 1]?.input;
    const union = isNext ? undefined : inputs.at(-1);
    if (union) union.push(edge);
    else inputs.push([edge]);
  });
  return inputs;
}

/** Whether one `sink` gives both operators. It passes all its options on to the Committer. */
function isCommitterOf(writer: ImportedOperator, committer: ImportedOperator, label: string, isBatch: boolean) {
  const [edge, ...more] = committer.edges;
  const shared = ['parallelism', 'maxParallelism', 'slotSharingGroup', 'coLocationGroup'] as const;
  return (
    committer.name === `${label}: Committer` &&
    edge?.partitioner === 'FORWARD' &&
    !more.length &&
    !isBatch &&
    !committer.id &&
    !committer.chaining &&
    !writer.chaining &&
    shared.every((key) => committer[key] === writer[key]) &&
    committer.uid === (writer.uid && `Sink Committer: ${writer.uid}`)
  );
}

function sinkOf(
  operator: ImportedOperator,
  consumersOf: Map<ImportedOperator, ImportedOperator[]>,
  isBatch: boolean,
): Partial<Step> | undefined {
  const [next, ...more] = entryOf(consumersOf, operator);
  const label = /^(\s*\S.*): Writer$/s.exec(operator.name)?.[1];
  if (label && !next) return { kind: 'sink', label };
  if (
    label &&
    next &&
    !more.length &&
    !entryOf(consumersOf, next).length &&
    isCommitterOf(operator, next, label, isBatch)
  ) {
    const details = { committer: true, committerUidHash: next.uidHash, delivery: operator.delivery };
    return { kind: 'sink', label, details, committer: next };
  }
  const legacy = /^Sink: (\s*\S.*)$/s.exec(operator.name)?.[1];
  if (!legacy || next) return undefined;
  const prints = /^Print to Std\. (?:Out|Err)$/.test(legacy);
  return { kind: 'sink', label: legacy, ...(prints ? { variant: 'print' } : { details: { legacy: true } }) };
}

function operatorOf(operator: ImportedOperator, inputs: ImportedEdge[][]): Partial<Step> {
  const { edges, parallelism, maxParallelism = operator.observedMaxParallelism } = operator;
  const kind = operator.kind ?? kindByName(operator);
  const isKeyed = inputs.length === 1 && edges.every((edge) => edge.partitioner === 'HASH');
  const isAlike = new Set(edges.map(({ exchange }) => exchange)).size === 1;
  const window = windowOf(operator);
  if (kind === 'window' || kind === 'windowAll') {
    const isAlone = parallelism === 1 && (maxParallelism ?? 1) === 1 && !edges.some(({ exchange }) => exchange);
    return window && isKeyed && isAlike && (kind === 'window' || isAlone) ? { kind, ...window } : { stateful: true };
  }
  if (kind === 'reduce') return isKeyed && isAlike ? { kind } : { stateful: true };
  const fits = inputs.length === 1 || (inputs.length === 2 && STEPS[kind].connected);
  return fits && STEPS[kind].category === 'operator' ? { kind } : {};
}

export function chooseSteps(operators: ImportedOperator[], isBatch: boolean): Map<ImportedOperator, Step> {
  const consumersOf = consumersIn(operators);
  const steps = new Map<ImportedOperator, Step>();
  const committers = new Set<ImportedOperator | undefined>();
  for (const operator of operators) {
    if (committers.has(operator)) continue;
    const { name, legacy, bounded } = operator;
    const inputs = inputsOf(operator);
    const step: Step = { operator, kind: 'operator', label: name, details: {}, inputs };
    if (inputs.length) {
      const sink = inputs.length === 1 ? sinkOf(operator, consumersOf, isBatch) : undefined;
      Object.assign(step, sink ?? operatorOf(operator, inputs));
    } else {
      Object.assign(step, { kind: 'source', label: name.replace(/^Source: /, '') });
      if (legacy) step.details.legacy = true;
      if (bounded === Boolean(legacy)) step.details.bounded = bounded;
    }
    if (operator.nonParallel && STEPS[step.kind].options.includes('nonParallel')) step.details.nonParallel = true;
    if (step.kind === 'source' || step.kind === 'watermarks') {
      step.details.observedWatermarks = operator.observedWatermarks;
      if (operator.idleness) step.details.idleness = operator.idleness;
    }
    if (!step.label.trim()) step.label = step.kind;
    step.stateful = operator.stateful ?? step.stateful ?? statefulByName(operator);
    committers.add(step.committer);
    steps.set(operator, step);
  }
  return steps;
}
