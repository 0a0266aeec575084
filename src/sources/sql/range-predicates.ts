import type { Knex } from 'knex';
import type { Sql } from '../../relation/scalar.js';

/**
 * One predicate more than there are cuts, which are literals in rising order. Each row meets exactly one: the first
 * and last ranges are open, and NULL goes with the first.
 */
export function rangePredicates(knex: Knex, column: Sql, cuts: readonly Sql[], nullable = true): Sql[] {
  if (cuts.length === 0) return ['1 = 1'];
  // The texts go in afterwards, since knex would take a `?` in them for a parameter.
  const [key, low, high] = [knex.raw('$key'), knex.raw('$low'), knex.raw('$high')];
  return [undefined, ...cuts].map((lower, index) => {
    const upper = cuts[index];
    const range = knex.queryBuilder();
    if (lower !== undefined) range.where(key, '>=', low);
    if (upper !== undefined) range.where(key, '<', high);
    if (lower === undefined && nullable) range.orWhere(knex.raw('? is null', [key]));
    const texts: Record<string, Sql | undefined> = { $key: column, $low: lower, $high: upper };
    return `(${range
      .toQuery()
      .replace('select * where ', '')
      .replace(/\$\w+/g, (slot) => texts[slot] as Sql)})`;
  });
}
