import type { IndexRange } from '../../server/flink/executionGraph.ts';

export const sizeOf = ({ start, end }: IndexRange) => end - start;

/** The numbers below `length`, cut before each of `cuts`. */
export function cutAt(length: number, cuts: Iterable<number>): IndexRange[] {
  const starts = [...new Set([0, ...cuts])].filter((cut) => cut >= 0 && cut < length).sort((a, b) => a - b);
  return starts.map((start, place) => ({ start, end: starts[place + 1] ?? length }));
}

export type Group<Item> = [first: Item, ...others: Item[]];

/** Up to `most` items stand alone. Of more, those that are alike form a group, except `pinned`. */
export function groupAlike<Item>(
  items: readonly Item[],
  most: number,
  likeness: (item: Item) => string | number,
  pinned?: Item,
): Group<Item>[] {
  if (items.length <= most) return items.map((item) => [item]);
  const groups = new Map<string | number | undefined, Group<Item>>();
  for (const item of items) {
    const key = item === pinned ? undefined : likeness(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}
