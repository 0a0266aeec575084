import { groupBy } from '../collections/group-by.js';
import type { Relation } from '../relation/relation.js';

/** Groups the items that are on one relation and agree in `keyOf`, in the order of each group's first. */
export function byRelation<Item extends { readonly relation: Relation }>(
  items: readonly Item[],
  keyOf: (item: Item) => unknown,
): [Item, ...Item[]][] {
  const numbers = new Map(items.map(({ relation }, at) => [relation, at]));
  return [...groupBy(items, (item) => JSON.stringify([numbers.get(item.relation), keyOf(item)])).values()];
}
