/** Orders of declaration. Generated ids depend on the order of the sources and of each operator's consumers. */
import { entryOf } from './entryOf.ts';
import { ImportError, type ImportedOperator } from './importedJob.ts';

/** Keeps the order of `items`, except that whatever an item needs is moved in front of it. */
export function needsFirst<Item>(items: Iterable<Item>, needsOf: (item: Item) => Item[]): Item[] {
  const sorted = new Set<Item>();
  const open = new Set<Item>();
  for (const first of items) {
    const stack = [first];
    for (let item = stack.at(-1); item; item = stack.at(-1)) {
      if (open.delete(item) || sorted.has(item)) {
        sorted.add(item);
        stack.pop();
        continue;
      }
      open.add(item);
      for (const need of needsOf(item).toReversed()) {
        if (open.has(need)) throw new ImportError('The plan has a cycle, which no plan of Flink has.');
        stack.push(need);
      }
    }
  }
  return [...sorted];
}

/** Each item with the one after it. */
export function* neighbours<Item>(items: Iterable<Item>): Generator<[Item, Item]> {
  let last: { item: Item } | undefined;
  for (const item of items) {
    if (last) yield [last.item, item];
    last = { item };
  }
}

export const producersOf = ({ edges }: ImportedOperator) => edges.map((edge) => edge.from);

/** Once per edge, in the order of `operators`. */
export function consumersIn(operators: ImportedOperator[]): Map<ImportedOperator, ImportedOperator[]> {
  const consumers = new Map(operators.map((operator) => [operator, [] as ImportedOperator[]]));
  for (const operator of operators) for (const { from } of operator.edges) entryOf(consumers, from).push(operator);
  return consumers;
}

/** The same job, as runs of operators of which each is read by the next. */
export function intoPipelines(operators: ImportedOperator[]): ImportedOperator[][] {
  const consumers = consumersIn(operators);
  const earlier = new Map(operators.map((operator) => [operator, producersOf(operator)]));
  for (const siblings of [operators.filter(({ edges }) => !edges.length), ...consumers.values()])
    for (const [elder, sibling] of neighbours(siblings)) if (elder !== sibling) entryOf(earlier, sibling).push(elder);

  const placed = new Set<ImportedOperator>();
  return needsFirst(operators, (operator) => entryOf(earlier, operator)).flatMap((first) => {
    const pipeline: ImportedOperator[] = [];
    for (let next: ImportedOperator | undefined = first; next && !placed.has(next);) {
      placed.add(next);
      pipeline.push(next);
      next = entryOf(consumers, next)[0];
      if (next?.edges.length !== 1 || next.edges[0]?.sideOutput !== undefined) break;
    }
    return pipeline.length ? [pipeline] : [];
  });
}
