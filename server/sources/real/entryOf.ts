/** For a map that was filled with every key that is asked for. A missing one is a fault in Sluice. */
export function entryOf<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key): Value {
  const value = map.get(key);
  if (value === undefined) throw new Error('A part of the job refers to one that is not in it');
  return value;
}
