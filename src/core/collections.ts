export type Group<T> = [T, ...T[]];

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  cached(groups, key, () => []).push(value);
}

/** In the order in which the keys first appear. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Group<T>[] {
  const groups = new Map<string, Group<T>>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return [...groups.values()];
}

/** Of items with one key, the last is kept, in the place of the first. */
export function distinctBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** The value under `key`, which is made and stored the first time. */
export function cached<K, V>(cache: Map<K, V>, key: K, make: () => V): V {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}
