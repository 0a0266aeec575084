import type { Scalar, Sql } from './scalar.js';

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
  concatPresent<Part extends Scalar>(parts: readonly Part[]): Part | Sql;
  startsWith<Part extends Scalar>(text: Part, start: Part | Sql): Part | Sql;
  /** Whether the whole text matches. Keep patterns to what RE2 and Java read alike. */
  matches<Part extends Scalar>(text: Part, pattern: string): Part | Sql;
  /** Whether any part of the text matches. */
  finds<Part extends Scalar>(text: Part, pattern: string): Part | Sql;
  /** Replaces every match. `$1` names a group; `replacement` holds no other `$` and no backslash. */
  replaceAll<Part extends Scalar>(text: Part, pattern: string, replacement: string): Part | Sql;
  list<Part extends Scalar>(items: readonly Part[]): Part | Sql;
  join<Part extends Scalar>(list: Part, separator: string): Part | Sql;
  split<Part extends Scalar>(text: Part, separator: string): Part | Sql;
  /** A 64-bit hash. The engines' hashes differ, so it is never stored. */
  hash<Part extends Scalar>(values: readonly Part[]): Part | Sql;
  /** A select-list item that gives a row for each element of the list. */
  explode(list: Sql): Sql;
  /** Select-list items that give a row for each of `rows`, whose text values stand in the order of `columns`. */
  stack(columns: readonly string[], rows: readonly (readonly Sql[])[]): Sql;
  /** A FROM item over the Parquet files of these folders. */
  parquet(folders: readonly string[]): Sql;
  /** The rows of a FROM item, as a SELECT into which the engine moves no filter. */
  fence(from: Sql): Sql;
}
