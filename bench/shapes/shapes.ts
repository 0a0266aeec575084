import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { duckdb } from '../../src/sql/duckdb-dialect.js';
import { textMacros } from '../csv/floor-sql.js';
import { generateFile } from '../harness/plain-sql.js';
import { benchFolder } from '../harness/suite.js';

/** An import of an unusual shape, and the same graph in hand-written SQL. */
export interface Shape {
  readonly args: readonly string[];
  readonly setUp: string;
  readonly lines: string;
}

const ex = 'http://example.com/';
const times = <Item>(count: number, make: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => make(at));
const cells = (count: number): string => times(count, (at) => `'v' || hash(i, ${at}) % 100000 AS v${at}`).join(', ');

const table = (name: string, rows: number, columns: string): Promise<string> =>
  generateFile(
    join(benchFolder('shapes'), `${name}-${rows}.csv`),
    `SELECT i AS id, ${columns} FROM range(${rows}) AS numbers(i)`,
  );

function mappingFile(name: string, text: string): string {
  const path = join(benchFolder('shapes'), name);
  writeFileSync(path, `PREFIX : <${ex}>\n${text}`);
  return path;
}

const sms = (path: string, to: string, binds = ''): string =>
  `MAPPING FROM CSV TO { ${to} } WHERE { BIND(template("${ex}${path}/{id}") AS ?s) ${binds} }`;

const load = (name: string, path: string, options = ''): string =>
  `CREATE TABLE ${name} AS FROM read_csv(${duckdb.text(path)}, all_varchar = true${options});
   SELECT CASE WHEN count(DISTINCT id) < count(*) THEN error('no key') END FROM ${name}`;

/** The pieces of one line, for a `concat`. */
const triple = (path: string, column: string, graph = ''): string =>
  `'<${ex}${path}/', id, '> <${ex}${column}> "', as_string(${column}), '" ${graph}.'`;

const select = (lines: readonly string[]): string =>
  `SELECT concat(${lines.join(', chr(10), ')}) FROM (SELECT * REPLACE (as_path(id) AS id) FROM source)`;

const plain = (name: string, input: string, columns: readonly string[], readOptions?: string): Shape => ({
  args: [
    mappingFile(`${name}.sms`, sms('item', columns.map((column) => `?s :${column} ?${column} .`).join(' '))),
    input,
  ],
  setUp: `${textMacros}; ${load('source', input, readOptions)}`,
  lines: select(columns.map((column) => triple('item', column))),
});

export const shapes: Readonly<Record<string, (scale: number) => Promise<Shape>>> = {
  async '200-mappings'(scale) {
    const csv = await table('twenty', 10_000 * scale, cells(20));
    const columnsOf = (mapping: number): string[] => times(5, (at) => `v${(mapping + at) % 20}`);
    const to = (mapping: number): string =>
      columnsOf(mapping)
        .map((column) => `?s :${column} ?${column} .`)
        .join(' ');
    return {
      args: [mappingFile('many.sms', times(200, (at) => sms(`kind${at}`, to(at))).join(';\n')), csv],
      setUp: `${textMacros}; ${load('source', csv)}`,
      lines: times(200, (at) => select(columnsOf(at).map((column) => triple(`kind${at}`, column)))).join(' UNION ALL '),
    };
  },

  async '15-graphs'(scale) {
    const csv = await table('twenty', 100_000 * scale, cells(20));
    const columns = times(5, (at) => `v${15 + at}`);
    const to = times(
      15,
      (at) => `GRAPH ?g${at} { ${columns.map((column) => `?s :${column} ?${column} .`).join(' ')} }`,
    );
    const binds = times(15, (at) => `BIND(template("${ex}graph/{v${at}}") AS ?g${at})`);
    const graphs = `list_distinct([${times(15, (at) => `as_path(v${at})`)}])`;
    return {
      args: [mappingFile('graphs.sms', sms('item', to.join(' '), binds.join(' '))), csv],
      setUp: `${textMacros}; ${load('wide', csv)}; CREATE VIEW source AS SELECT *, unnest(${graphs}) AS g FROM wide`,
      lines: select(columns.map((column) => triple('item', column, `<${ex}graph/', g, '> `))),
    };
  },

  async 'five-column-join'(scale) {
    const keys = times(5, (at) => `v${at}`);
    const [child, parent] = [
      await table('five', 2_000_000 * scale, cells(5)),
      await table('five', 1_000_000 * scale, cells(5)),
    ];
    const map = (name: string, path: string): string =>
      `:${name} rml:logicalSource [ rml:source [ rml:path "${path}" ] ; rml:referenceFormulation rml:CSV ] ;
        rml:subjectMap [ rml:template "${ex}${name}/{id}" ]`;
    const conditions = keys.map((key) => `[ rml:child "${key}" ; rml:parent "${key}" ]`);
    const rml = `PREFIX rml: <http://w3id.org/rml/>\n${map('parent', parent)} .\n${map('child', child)} ;
      rml:predicateObjectMap [ rml:predicate :of ; rml:objectMap [ rml:parentTriplesMap :parent ; rml:joinCondition ${conditions} ] ] .`;
    return {
      args: [mappingFile('join.rml.ttl', rml)],
      setUp: `${textMacros}; ${load('child', child)}; ${load('parent', parent)}`,
      lines: `SELECT concat('<${ex}child/', as_path(child.id), '> <${ex}of> <${ex}parent/', as_path(parent.id), '> .')
        FROM child JOIN parent USING (${keys})`,
    };
  },

  async 'megabyte-cells'(scale) {
    const csv = await table('cells', 500 * scale, `repeat(md5(CAST(i AS VARCHAR)) || ' "a", ', 27_000) AS body`);
    return plain('cells', csv, ['body'], ', max_line_size = 4000000');
  },

  async '1000-files'(scale) {
    const folder = benchFolder('shapes', `files-${scale}`);
    for (let file = 0; file < 1000; file++) {
      const range = `range(${file * 200 * scale}, ${(file + 1) * 200 * scale})`;
      await generateFile(join(folder, `${file}.csv`), `SELECT i AS id, ${cells(8)} FROM ${range} AS numbers(i)`);
    }
    return plain(
      'files',
      join(folder, '*.csv'),
      times(8, (at) => `v${at}`),
    );
  },
};
