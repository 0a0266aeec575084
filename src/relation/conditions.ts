import { distinctScalars, expr, type Scalar, type Sql, separated } from './scalar.js';

function joined<Part extends Scalar>(operator: string, empty: Sql, conditions: readonly Part[]): Part | Sql {
  const distinct = distinctScalars(conditions);
  return distinct.length < 2 ? (distinct[0] ?? empty) : expr`((${separated(distinct, `) ${operator} (`)}))`;
}

export const allOf = <Part extends Scalar>(conditions: readonly Part[]): Part | Sql =>
  joined('AND', 'true', conditions);

export const anyOf = <Part extends Scalar>(conditions: readonly Part[]): Part | Sql =>
  joined('OR', 'false', conditions);

export const allPresent = <Part extends Scalar>(values: readonly Part[]): Part | Sql =>
  allOf(values.map((value) => expr`${value} IS NOT NULL`));

export const countWhere = <Part extends Scalar>(condition: Part): Part | Sql =>
  condition === 'true' ? 'count(*)' : expr`count(CASE WHEN ${condition} THEN 1 END)`;

/** A balanced tree, since engines recurse over a chain and a mapping can have thousands of rules. */
export function unionAll(selects: readonly Sql[]): Sql {
  if (selects.length <= 16) return selects.join('\nUNION ALL\n');
  const half = selects.length >> 1;
  return `(${unionAll(selects.slice(0, half))})\nUNION ALL\n(${unionAll(selects.slice(half))})`;
}
