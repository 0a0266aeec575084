import { allOf } from './conditions.js';
import type { Items } from './relation.js';
import { nameOf, type Scalar, type Sql, sqlOf } from './scalar.js';

/** The clauses of a SELECT, in the order in which they act. A node joins a SELECT that has not gone past its clause. */
export const clauses = { where: 0, items: 1, distinct: 2, sort: 3, limit: 4 } as const;

/** One SELECT while it is put together. */
export interface Select {
  /** Empty where there is no FROM. */
  readonly from: Sql;
  /** The columns of `from`, where it is known to have no others, so that `*` can stand for them. */
  readonly star?: readonly string[];
  readonly where: readonly Scalar[];
  readonly items: Items;
  /** Follows the items, and multiplies the rows. */
  readonly generator?: Sql;
  /** DISTINCT stands before the items. These stand after the WHERE. */
  readonly endings: readonly Sql[];
  readonly isDistinct?: boolean;
  /** The last clause that it has. Windows, groups and generators count as `items`; other items are no obstacle. */
  readonly reached: (typeof clauses)[keyof typeof clauses];
  /** A union, while no clause has been added to it. */
  readonly whole?: Sql;
}

export function selectText({ whole, from, star = [], where, items, generator, endings, isDistinct }: Select): Sql {
  if (whole !== undefined) return whole;
  const texts = [...items].map(([name, scalar]) => (nameOf(scalar) === name ? name : `${sqlOf(scalar)} AS ${name}`));
  const hasStar = star.length > 0 && star.every((name, at) => texts[at] === name);
  const list = [...(hasStar ? ['*', ...texts.slice(star.length)] : texts), ...(generator ? [generator] : [])];
  const rest = [
    ...(from ? [`FROM ${from}`] : []),
    ...(where.length > 0 ? [`WHERE ${sqlOf(allOf(where))}`] : []),
    ...endings,
  ];
  // A `join` would copy the text of the inner SELECTs again at every depth.
  return rest.reduce(
    (text, clause) => `${text}\n${clause}`,
    `SELECT ${isDistinct ? 'DISTINCT ' : ''}${list.join(', ') || '1 AS one'}`,
  );
}
