import type { Sql } from './dialect.js';

const joined = (operator: string, empty: Sql, conditions: readonly Sql[]): Sql => {
  const distinct = [...new Set(conditions)];
  return distinct.length < 2 ? (distinct[0] ?? empty) : `(${distinct.map((one) => `(${one})`).join(` ${operator} `)})`;
};

export const allOf = (conditions: readonly Sql[]): Sql => joined('AND', 'true', conditions);
export const anyOf = (conditions: readonly Sql[]): Sql => joined('OR', 'false', conditions);
export const allPresent = (columns: readonly Sql[]): Sql => allOf(columns.map((column) => `${column} IS NOT NULL`));
export const countWhere = (condition: Sql): Sql =>
  condition === 'true' ? 'count(*)' : `count(CASE WHEN ${condition} THEN 1 END)`;

/** A balanced tree, since engines recurse over a chain and a mapping can have thousands of rules. */
export function unionAll(selects: readonly Sql[]): Sql {
  if (selects.length <= 16) return selects.join('\nUNION ALL\n');
  const half = selects.length >> 1;
  return `(${unionAll(selects.slice(0, half))})\nUNION ALL\n(${unionAll(selects.slice(half))})`;
}

/** Whether `sql` only names a value, and so costs nothing to repeat. */
export const isName = (sql: Sql): boolean => /^\w+$/.test(sql);
