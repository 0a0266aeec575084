import { join } from 'node:path';
import { RDF, XSD } from '../../src/rdf/vocabulary.js';
import { duckdb } from '../../src/relation/duckdb-dialect.js';
import { textMacros } from '../csv/floor-sql.js';
import { generateFile } from '../harness/plain-sql.js';
import { benchFolder } from '../harness/suite.js';
import { cells, ex, load, mappingFile, plain, read, type Shape, select, sms, table, times, triple } from './shape.js';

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
    const rows = Math.ceil(200 * scale);
    for (let file = 0; file < 1000; file++) {
      const range = `range(${file * rows}, ${(file + 1) * rows})`;
      await generateFile(join(folder, `${file}.csv`), `SELECT i AS id, ${cells(8)} FROM ${range} AS numbers(i)`);
    }
    return plain(
      'files',
      join(folder, '*.csv'),
      times(8, (at) => `v${at}`),
    );
  },

  async '200-mappings-one-subject'(scale) {
    const csv = await table('twenty', 100_000 * scale, cells(20));
    const to = (at: number): string => `?s a :Item ; :p${at % 50} ?v${at % 20} .`;
    const line = (at: number): string =>
      `CASE WHEN ${at < 50 ? 'true' : `v${at % 20} <> v${(at - 50) % 20}`} THEN concat(chr(10), '<${ex}item/', id, '> <${ex}p${at % 50}> "', as_string(v${at % 20}), '" .') END`;
    return {
      args: [mappingFile('one-subject.sms', times(200, (at) => sms('item', to(at))).join(';\n')), csv],
      setUp: `${textMacros}; ${load('source', csv)}`,
      lines: `SELECT concat('<${ex}item/', id, '> <${RDF}type> <${ex}Item> .', ${times(100, line)}) FROM (SELECT * REPLACE (as_path(id) AS id) FROM source)`,
    };
  },

  async 'predicate-from-data'(scale) {
    const csv = await table(
      'facts',
      4_000_000 * scale,
      `i // 12 AS thing, 'field ' || hash(i) % 40 AS field, ${cells(1)}`,
    );
    const binds = `BIND(template("${ex}thing/{thing}") AS ?t) BIND(template("${ex}field/{field}") AS ?p)`;
    return {
      args: [mappingFile('facts.sms', sms('fact', '?t ?p ?v0', binds)), csv],
      setUp: `${textMacros}; ${read('source', csv)}`,
      lines: `SELECT concat('<${ex}thing/', as_path(thing), '> <${ex}field/', as_path(field), '> "', as_string(v0), '" .')
        FROM (SELECT DISTINCT thing, field, v0 FROM source)`,
    };
  },

  async 'nested-blank-nodes'(scale) {
    const csv = await table('five', 1_000_000 * scale, cells(5));
    const to = '?s :address [ :v0 ?v0 ; :v1 ?v1 ; :place [ :v2 ?v2 ] ] ; :address [ :v0 ?v3 ; :v1 ?v4 ]';
    const node = (name: string): string => `_:${name}', n, '`;
    const text = (column: string): string => `"', as_string(${column}), '"`;
    const item = `<${ex}item/', as_path(id), '>`;
    const lines = [
      [item, 'address', node('a')],
      [item, 'address', node('c')],
      [node('a'), 'place', node('b')],
      ...['a0', 'a1', 'b2', 'c0', 'c1'].map(([name = '', to], at) => [node(name), `v${to}`, text(`v${at}`)]),
    ].map(([subject, predicate, object]) => `'${subject} <${ex}${predicate}> ${object} .'`);
    return {
      args: [mappingFile('nested.sms', sms('item', to)), csv],
      setUp: `${textMacros}; ${read('source', csv)}`,
      lines: `SELECT concat(${lines.join(', chr(10), ')}) FROM (SELECT *, CAST(rowid AS VARCHAR) AS n FROM source)`,
    };
  },

  async 'hashed-subjects'(scale) {
    const csv = await table('five', 1_000_000 * scale, cells(5));
    const binds = `BIND(IRI(CONCAT("${ex}hashed/", MD5(CONCAT(?v0, "|", ?v1, "|", ?v2)))) AS ?h)`;
    const columns = times(5, (at) => `v${at}`);
    return {
      args: [
        mappingFile('hashed.sms', sms('item', columns.map((one) => `?h :${one} ?${one} .`).join(' '), binds)),
        csv,
      ],
      setUp: `${textMacros}; ${read('plain', csv)}; CREATE VIEW keyed AS SELECT * REPLACE (md5(v0 || '|' || v1 || '|' || v2) AS id) FROM plain;
        CREATE TABLE source AS FROM keyed; SELECT CASE WHEN count(DISTINCT id) < count(*) THEN error('no key') END FROM source`,
      lines: `SELECT concat(${columns.map((one) => triple('hashed', one)).join(', chr(10), ')}) FROM source`,
    };
  },

  async 'split-cells'(scale) {
    const tags = `array_to_string(list_transform(range(1 + CAST(hash(i) % 9 AS BIGINT)), lambda n: 'tag ' || hash(i, n) % 500), '|') AS tags`;
    const csv = await table('tags', 1_000_000 * scale, tags);
    const binds = `UNNEST(split(?tags, "|") AS ?tag) BIND(template("${ex}tag/{tag}") AS ?t)`;
    return {
      args: [mappingFile('tags.sms', sms('item', '?s :tag ?t . ?t :tag ?tag', binds)), csv],
      setUp: `${textMacros}; ${load('source', csv)}; CREATE VIEW tagged AS SELECT id, unnest(list_distinct(string_split(tags, '|'))) AS tag FROM source`,
      lines: `SELECT concat('<${ex}item/', as_path(id), '> <${ex}tag> <${ex}tag/', as_path(tag), '> .') FROM tagged
        UNION ALL SELECT concat(${triple('tag', 'tag')}) FROM (SELECT tag, as_path(tag) AS id FROM (SELECT DISTINCT tag FROM tagged))`,
    };
  },

  async 'skipped-values'(scale) {
    const amount = `CASE WHEN i % 100 = 7 THEN 'n/a' WHEN i % 100 = 9 THEN ' 0' || i ELSE CAST(hash(i) % 99999 AS VARCHAR) END AS amount`;
    const csv = await table('dirty', 1_000_000 * scale, `${amount}, ${cells(3)}`);
    const to = '?s :amount ?number ; :v0 ?v0 ; :v1 ?v1 ; :v2 ?v2';
    const number = `'<${ex}item/' || id || '> <${ex}amount> "' || try_cast(amount AS BIGINT) || '"^^<${XSD}integer> .' || chr(10)`;
    const rejects = join(benchFolder('shapes'), 'rejects.jsonl');
    return {
      args: [
        mappingFile('dirty.sms', sms('item', to, 'BIND(xsd:integer(?amount) AS ?number)')),
        csv,
        '--on-error',
        'skip',
      ],
      setUp: `${textMacros}; ${load('source', csv)}; COPY (SELECT rowid, id, amount FROM source WHERE try_cast(amount AS BIGINT) IS NULL) TO ${duckdb.text(rejects)}`,
      lines: select([`${number}, ${triple('item', 'v0')}`, triple('item', 'v1'), triple('item', 'v2')]),
    };
  },
};
