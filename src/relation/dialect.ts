export type Sql = string;

export type DialectName = 'duckdb' | 'spark';

/** Where the engines' syntax differs. Users' text reaches SQL through `text` and `identifier` alone. */
export interface Dialect {
  /** This dialect's row of a table of differences. A dialect has no name to test, so each table covers them all. */
  pick<Row>(table: Readonly<Record<DialectName, Row>>): Row;
  readonly textType: Sql;
  /** The type of a point in time, whatever its offset. */
  readonly instantType: Sql;
  text(value: string): Sql;
  identifier(name: string): Sql;
  /** Joins the parts that are not NULL. The `||` operator is the one that gives NULL for any NULL. */
  concatPresent(parts: readonly Sql[]): Sql;
  startsWith(text: Sql, start: Sql): Sql;
  /** Whether the whole text matches. Keep patterns to what RE2 and Java read alike. */
  matches(text: Sql, pattern: string): Sql;
  /** Whether any part of the text matches. */
  finds(text: Sql, pattern: string): Sql;
  /** Replaces every match. `$1` names a group; `replacement` holds no other `$` and no backslash. */
  replaceAll(text: Sql, pattern: string, replacement: string): Sql;
  /** A select-list item that gives a row for each element of the list. */
  explode(list: Sql): Sql;
  /** Select-list items that give a row for each of `rows`, whose text values stand in the order of `columns`. */
  stack(columns: readonly string[], rows: readonly (readonly Sql[])[]): Sql;
  list(items: readonly Sql[]): Sql;
  join(list: Sql, separator: string): Sql;
  split(text: Sql, separator: string): Sql;
  /** A 64-bit hash. The engines' hashes differ, so it is never stored. */
  hash(values: readonly Sql[]): Sql;
  /** A FROM item over the Parquet files of these folders. */
  parquet(folders: readonly string[]): Sql;
}
