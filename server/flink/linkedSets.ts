/** Splits `items` into the sets that the links connect. Sets and their members keep the order of `items`. */
export function linkedSets<Item>(items: readonly Item[], links: Iterable<readonly [Item, Item]>): Item[][] {
  const setOf = new Map(items.map((item) => [item, [item]]));
  for (const [from, to] of links) {
    const [first, second] = [setOf.get(from), setOf.get(to)];
    if (!first || !second || first === second) continue;
    // The smaller set moves into the larger one, so that no item moves often.
    const [small, large] = first.length < second.length ? [first, second] : [second, first];
    for (const item of small) {
      large.push(item);
      setOf.set(item, large);
    }
  }
  const ordered = new Map<Item[], Item[]>();
  for (const [item, set] of setOf) if (!ordered.get(set)?.push(item)) ordered.set(set, [item]);
  return [...ordered.values()];
}
