import { createReadStream } from 'node:fs';
import { parse } from 'csv-parse';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { neededPositions } from '../../plan/match-column.js';
import type { Table } from '../../plan/table.js';
import { duckdb, escapeGlob } from '../../sql/duckdb-dialect.js';
import type { LoadTables } from '../source.js';
import { expandInputs } from './expand-inputs.js';

export const loadFiles: LoadTables = async (reads, { engine, inputs, properties, limit }) => {
  const tables: Table[] = [];
  for (const { from, needs, relation } of reads) {
    if (from.kind !== 'csv') throw new QuadrilleError('unsupported', `A ${from.kind} source is not CSV.`);
    const paths = await expandInputs(from.path === undefined ? inputs : [from.path]);
    const delimiter = properties['csv.separator'] ?? ',';
    let names: string[] = [];
    for await (names of createReadStream(paths[0] as string).pipe(parse({ delimiter, bom: true, to: 1 })));
    const positions = neededPositions(needs, { names });
    const files = paths.map((path) => duckdb.text(escapeGlob(path)));
    await engine.run('SET preserve_insertion_order = true');
    await engine.store(
      relation,
      `SELECT ${positions.map((position, at) => `f${position} AS c${at}`).join(', ') || 'true AS present'}
      FROM read_csv([${files}], auto_detect = false, header = true, delim = ${duckdb.text(delimiter)}, quote = '"',
        escape = '"', columns = {${names.map((_, at) => `f${at}: 'VARCHAR'`)}}) ${limit === undefined ? '' : `LIMIT ${limit}`}`,
    );
    await engine.run('SET preserve_insertion_order = false');
    const columns = positions.map((position, at) => ({
      name: names[position] as string,
      sql: `c${at}`,
      type: 'string' as const,
    }));
    tables.push({ relation, names, columns, keys: [], rowNumber: '(rowid + 1)' });
  }
  return tables;
};
