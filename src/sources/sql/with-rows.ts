import type { Sql } from '../../relation/scalar.js';

/** The name that `withRows` gives to a read's rows. */
export const rowsName = 'quadrille_rows';

/** A column's name in `rowsName`. Its own name may be missing, repeated or too long to quote. */
export const sourceColumn = (position: number): Sql => `s${position}`;

/** Puts a read's query before a statement on `rowsName`. The databases merge the two, so indexes still serve. */
export function withRows({ select, columns }: { select: Sql; columns: readonly unknown[] }, statement: Sql): Sql {
  return `WITH ${rowsName} (${columns.map((_, position) => sourceColumn(position)).join(', ')}) AS (\n${select}\n) ${statement}`;
}
