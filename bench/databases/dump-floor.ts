import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RDF } from '../../src/rdf/vocabulary.js';
import { duckdb } from '../../src/relation/duckdb-dialect.js';
import { textMacros } from '../csv/floor-sql.js';
import { type Contender, fileWriter } from '../harness/compare.js';
import { copyLines, sqlCommand } from '../harness/plain-sql.js';
import { runFolder } from '../harness/suite.js';
import { ex } from '../shapes/shape.js';
import type { DatabaseName } from './create-tables.js';
import type { BenchTable } from './schemas.js';

interface Dumper {
  /** Writes a table as tab-separated text. */
  statement(table: string, path: string): string;
  /** A shell command that runs the statements on its input. */
  client(url: URL): string;
}

const dumpers: Readonly<Record<DatabaseName, Dumper>> = {
  postgres: { statement: (table, path) => `\\copy ${table} TO '${path}'`, client: (url) => `psql -q '${url}'` },
  mariadb: {
    statement: (table, path) => `SELECT * FROM ${table} INTO OUTFILE '${path}';`,
    client: ({ port, username, password, pathname }) =>
      `mariadb --no-defaults -h 127.0.0.1 -P ${port} -u ${username} -p${password} ${pathname.slice(1)}`,
  },
};

/** The floor for tables of an `id` and texts: the database's own client dumps them, and hand-written SQL maps the files. */
export function dumpFloor(database: DatabaseName, url: string, tables: readonly BenchTable[]): Contender {
  const { statement, client } = dumpers[database];
  const folder = mkdtempSync(join(runFolder, 'dump-'));
  const [script, output] = [join(folder, 'dump.sql'), join(runFolder, 'floor.nt')];
  const dump = (name: string): string => join(folder, `${name}.tsv`);
  writeFileSync(script, tables.map(({ name }) => `${statement(name, dump(name))}\n`).join(''));
  const selects = tables.map(({ name, columns }) => {
    const subject = `'<${ex}${name}/', id, '>`;
    const lines = columns
      .slice(1)
      .map((column) => `${subject} <${ex}${column.name}> "', as_string(${column.name}), '" .'`);
    const types = columns.map((column) => `${column.name}: 'VARCHAR'`);
    return `SELECT concat(${[`${subject} <${RDF}type> <${ex}${name}> .'`, ...lines].join(', chr(10), ')})
      FROM read_csv(${duckdb.text(dump(name))}, delim = '\t', quote = '', auto_detect = false, columns = {${types}})`;
  });
  const map = sqlCommand(`${textMacros}; ${copyLines(selects.join(' UNION ALL '), output)}`);
  const shell = `${client(new URL(url))} < '${script}' && "$@" && rm '${folder}'/*.tsv`;
  return fileWriter('SQL', ['sh', '-c', shell, 'sh', ...map], output);
}
