import type { Relation } from '../relation.js';
import { withInputs } from './with-inputs.js';

/** Rows that have a key with no NULL in it are distinct already. */
export function dropKeyedDistinct(relation: Relation): Relation {
  const node = withInputs(relation, dropKeyedDistinct);
  if (node.kind !== 'distinct') return node;
  const { keys, notNull } = node.input;
  return keys.some((key) => key.every((name) => notNull.has(name))) ? node.input : node;
}
