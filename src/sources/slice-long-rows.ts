import type { Engine } from '../compute/engine.js';
import type { Table } from '../plan/table.js';

const vectorRows = 2048;
const sliceBytes = 16e6;
const maxSlices = 256;

/**
 * DuckDB works on 2,048 rows at once, however long they are. Where those would not fit in memory, this gives a view
 * that reads the table in several passes, each of which takes a few rows of every vector.
 */
export async function sliceLongRows(
  table: Table,
  { rows, bytes }: { readonly rows: number; readonly bytes: number },
  engine: Engine,
): Promise<Table> {
  const slices = Math.min(maxSlices, Math.floor(bytes / Math.max(1, rows / vectorRows) / sliceBytes));
  if (slices < 2) return table;
  const items = [...table.columns.map(({ sql }) => sql), `${table.rowNumber} AS row_place`].join(', ');
  const passes = Array.from(
    { length: slices },
    (_, at) => `SELECT ${items} FROM ${table.relation} WHERE rowid % ${slices} = ${at}`,
  );
  const relation = `${table.relation}_sliced`;
  await engine.run(`CREATE OR REPLACE VIEW ${relation} AS ${passes.join(' UNION ALL ')}`);
  return { ...table, relation, rowNumber: 'row_place' };
}
