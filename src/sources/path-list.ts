import { duckdb, escapeGlob } from '../relation/duckdb-dialect.js';
import type { Sql } from '../relation/scalar.js';

/** Paths as the first argument of one of DuckDB's readers. */
export const pathList = (paths: readonly string[]): Sql =>
  duckdb.list(paths.map((path) => duckdb.text(escapeGlob(path))));
