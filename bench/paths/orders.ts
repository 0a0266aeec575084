import { duckdb } from '../../src/relation/duckdb-dialect.js';
import { textMacros } from '../csv/floor-sql.js';
import { cells, ex, load, plain, type Shape, table, times } from '../shapes/shape.js';

/** One table, which every path takes somewhere else. */
export interface Orders extends Shape {
  /** The same table, with one row in a hundred changed. */
  readonly changed: string;
  /** Over `source`. */
  readonly quads: string;
  readonly turtle: string;
}

const columns = [...times(4, (at) => `v${at}`), 'customer', 'placed', 'note', 'status'];

const items = (status: string): string => `${cells(4)}, 'Kunde Größe ' || hash(i, 9) % 50000 AS customer,
  DATE '2020-01-01' + CAST(hash(i, 8) % 2000 AS INTEGER) AS placed, 'Left at door ' || md5(CAST(i AS VARCHAR))[:14] AS note, ${status} AS status`;

export const loadOrders = (csv: string): string => `${textMacros}; ${load('source', csv)}`;

export const copyQuads = (quads: string, path: string): string =>
  `COPY (${quads}) TO ${duckdb.text(path)} (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1)`;

export async function orders(rows: number): Promise<Orders> {
  const csv = await table('orders', rows, items("'open'"));
  const objects = columns.map((column) => `concat('"', as_string(${column}), '"')`);
  const pairs = columns.map((column, at) => `':${column} ', ${objects[at]}`).join(`, e' ;\\n    ', `);
  return {
    ...plain('orders', csv, columns),
    changed: await table('changed-orders', rows, items("CASE WHEN i % 100 = 0 THEN 'paid' ELSE 'open' END")),
    quads: `SELECT concat('<${ex}item/', as_path(id), '>') AS s, unnest([${columns.map((column) => `'<${ex}${column}>'`)}]) AS p,
      unnest([${objects}]) AS o, '' AS g FROM source`,
    turtle: `SELECT concat(CASE WHEN id = '0' THEN e'@prefix : <${ex}> .\\n' END, '<${ex}item/', as_path(id), '> ', ${pairs}, ' .') FROM source ORDER BY id`,
  };
}
