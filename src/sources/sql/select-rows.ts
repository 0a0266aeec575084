import type { Column, Table } from '../../plan/table.js';
import type { Sql } from '../../relation/scalar.js';
import type { DescribedRead } from './describe-read.js';
import type { Driver, ResultColumn } from './vendor.js';
import { sourceColumn } from './with-rows.js';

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
export function tableOf(described: DescribedRead, { keyTypes }: Driver): Omit<Table, 'relation' | 'rowNumber'> {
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
