import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { duckdb } from '../../src/relation/duckdb-dialect.js';
import { textMacros } from '../csv/floor-sql.js';
import { generateFile } from '../harness/plain-sql.js';
import { benchFolder } from '../harness/suite.js';

/** An import of an unusual shape, and the same graph in hand-written SQL. */
export interface Shape {
  readonly args: readonly string[];
  readonly setUp: string;
  readonly lines: string;
}

export const ex = 'http://example.com/';
export const times = <Item>(count: number, make: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => make(at));
export const cells = (count: number): string =>
  times(count, (at) => `'v' || hash(i, ${at}) % 100000 AS v${at}`).join(', ');

export const table = (name: string, rows: number, columns: string): Promise<string> =>
  generateFile(
    join(benchFolder('shapes'), `${name}-${rows}.csv`),
    `SELECT i AS id, ${columns} FROM range(${Math.ceil(rows)}) AS numbers(i)`,
  );

export function mappingFile(name: string, text: string): string {
  const path = join(benchFolder('shapes'), name);
  writeFileSync(path, `PREFIX : <${ex}>\n${text}`);
  return path;
}

export const sms = (path: string, to: string, binds = ''): string =>
  `MAPPING FROM CSV TO { ${to} } WHERE { BIND(template("${ex}${path}/{id}") AS ?s) ${binds} }`;

export const read = (name: string, path: string, options = ''): string =>
  `CREATE TABLE ${name} AS FROM read_csv(${duckdb.text(path)}, all_varchar = true${options})`;

/** As `read`, with a check that `id` is a key. */
export const load = (name: string, path: string, options = ''): string =>
  `${read(name, path, options)};
   SELECT CASE WHEN count(DISTINCT id) < count(*) THEN error('no key') END FROM ${name}`;

/** The pieces of one line, for a `concat`. */
export const triple = (path: string, column: string, graph = ''): string =>
  `'<${ex}${path}/', id, '> <${ex}${column}> "', as_string(${column}), '" ${graph}.'`;

export const select = (lines: readonly string[]): string =>
  `SELECT concat(${lines.join(', chr(10), ')}) FROM (SELECT * REPLACE (as_path(id) AS id) FROM source)`;

export const plain = (name: string, input: string, columns: readonly string[], readOptions?: string): Shape => ({
  args: [
    mappingFile(`${name}.sms`, sms('item', columns.map((column) => `?s :${column} ?${column} .`).join(' '))),
    input,
  ],
  setUp: `${textMacros}; ${load('source', input, readOptions)}`,
  lines: select(columns.map((column) => triple('item', column))),
});
