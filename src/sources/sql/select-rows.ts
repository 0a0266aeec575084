import type { Column, Table } from '../../plan/table.js';
import type { Sql } from '../../relation/dialect.js';
import type { DescribedRead } from './describe-read.js';
import type { ResultColumn, Vendor } from './vendor.js';

/** The name that `withRows` gives to a read's rows. */
export const rowsName = 'quadrille_rows';

/** A column's name in `rowsName`. Its own name may be missing, repeated or too long to quote. */
export const sourceColumn = (position: number): Sql => `s${position}`;

/** Puts a read's query before a statement on `rowsName`. The databases merge the two, so indexes still serve. */
export function withRows({ select, columns }: Pick<DescribedRead, 'select' | 'columns'>, statement: Sql): Sql {
  return `WITH ${rowsName} (${columns.map((_, position) => sourceColumn(position)).join(', ')}) AS (\n${select}\n) ${statement}`;
}

export interface FetchedColumn extends Column, Pick<ResultColumn, 'widened'> {
  /** On `rowsName`. */
  readonly value: Sql;
}

/** The columns that the mappings use, then the keys of their joins. */
export function fetchedColumns(described: DescribedRead): FetchedColumn[] {
  const { columns, needed, joinKeys = [] } = described;
  return [
    ...needed.map((position) => ({ ...(columns[position] as ResultColumn), value: exactValue(described, position) })),
    ...joinKeys.map(({ name, value }) => ({ name, value, type: 'string' as const, isJoinKey: true })),
  ].map((column, index) => ({ ...column, sql: `c${index}` }));
}

/** An expression on `rowsName` whose text is exact. */
export function exactValue({ columns }: DescribedRead, position: number): Sql {
  return columns[position]?.select?.(sourceColumn(position)) ?? sourceColumn(position);
}

/** Engine SQL, the same in both dialects, that finishes a column's fetched text. */
export function finishedText({ widened }: ResultColumn, text: Sql): Sql {
  return widened ? `CAST(CAST(CAST(${text} AS DOUBLE) AS FLOAT) AS STRING)` : text;
}

/** A read's table, but for where the engine keeps it. */
export function tableOf(described: DescribedRead, { keyTypes }: Vendor): Omit<Table, 'relation' | 'rowNumber'> {
  const { names, ignoresCase, columns, needed, keys } = described;
  const holdsForText = (position: number): boolean => {
    const { name, type, select } = columns[position] as ResultColumn;
    const isRewritten = select !== undefined && type !== 'binary';
    return (
      needed.includes(position) &&
      keyTypes.includes(type) &&
      !isRewritten &&
      names.lastIndexOf(name) === names.indexOf(name)
    );
  };
  return {
    names,
    ignoresCase,
    columns: fetchedColumns(described).map(
      ({ name, type, sql, isJoinKey }): Column => ({ name, type, sql, isJoinKey }),
    ),
    keys: keys.filter((key) => key.every(holdsForText)).map((key) => key.map((position) => names[position] as string)),
  };
}
