import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { XSD } from '../../src/rdf/vocabulary.js';
import { duckdb } from '../../src/relation/duckdb-dialect.js';
import { compare } from '../harness/compare.js';
import { generateFile, handWrittenSql } from '../harness/plain-sql.js';
import { quadrilleImport } from '../harness/quadrille.js';
import { benchFolder, type Suite } from '../harness/suite.js';

const columns = {
  id: 'i',
  given: "['Ada', 'Björn', 'Chiara', 'Dmitri'][1 + i % 4]",
  family: "['Costa', 'Brandt', 'Okafor'][1 + i % 3] || i % 4999",
  phone: "'+1-555-' || (1000 + i % 8999)",
  born: "DATE '1950-01-01' + (i * 7 % 20000)::INT",
  quantity: '1 + i % 50',
  price: '(i * 31 % 999983 / 100)::DECIMAL(9, 2)',
  place: "['Zürich Süd', 'São Paulo (SP)', '東京都', 'Köln/Bonn', 'Αθήνα'][1 + i % 5] || ' ' || i",
  day: "strftime(DATE '1950-01-01' + (i * 7 % 20000)::INT, '%d/%m/%Y')",
  amount: "replace((i * 31 % 999983 / 100)::DECIMAL(9, 2)::VARCHAR, '.', ',')",
  code: "lpad((i % 9973)::VARCHAR, 6, '0')",
};

/** A BIND, the SQL that one would write for just this input, with no checks, and the term's type. */
type Bind = readonly [sparql: string, sql: string, type?: string];

const plainDecimal = (sql: string): string => `rtrim(rtrim((${sql})::VARCHAR, '0'), '.')`;

const cases: Record<string, readonly Bind[]> = {
  functions: [
    ['CONCAT(?given, " ", UCASE(?family))', "given || ' ' || upper(family)"],
    ['SUBSTR(?family, 2, 3)', 'substr(family, 2, 3)'],
    ['REPLACE(?phone, "[^0-9]", "")', "regexp_replace(phone, '[^0-9]', '', 'g')"],
    ['IF(xsd:integer(?quantity) > 10, "bulk", "retail")', "if(quantity::BIGINT > 10, 'bulk', 'retail')"],
    ['MD5(?family)', 'md5(family)'],
    ['YEAR(xsd:date(?born))', 'year(born::DATE)', 'integer'],
    [
      'xsd:integer(?quantity) * xsd:decimal(?price) + 5',
      plainDecimal('quantity::INT * price::DECIMAL(9, 2) + 5'),
      'decimal',
    ],
  ],
  iris: [
    [
      'template("http://example.com/place/{place}")',
      "'http://example.com/place/' || url_decode(regexp_replace(url_encode(place), '%([0-7])', '%25\\1', 'g'))",
      'iri',
    ],
  ],
  spellings: [
    ['xsd:date(?day)', "strptime(day, '%d/%m/%Y')::DATE", 'date'],
    ['xsd:decimal(?amount)', plainDecimal("replace(amount, ',', '.')::DECIMAL(9, 2)"), 'decimal'],
    ['xsd:integer(?code)', 'code::BIGINT', 'integer'],
  ],
};

function mapping(binds: readonly Bind[]): string {
  return `MAPPING FROM CSV TO { ${binds.map((_, at) => `?row <urn:p${at}> ?v${at} .`).join(' ')} } WHERE {
    BIND(template("urn:row:{id}") AS ?row) ${binds.map(([sparql], at) => `BIND(${sparql} AS ?v${at})`).join(' ')} }`;
}

function lines(binds: readonly Bind[], csv: string): string {
  const triples = binds.map(([, sql, type], at) => {
    const object = type === 'iri' ? `<', ${sql}, '>` : `"', ${sql}, '"${type ? `^^<${XSD}${type}>` : ''}`;
    return `'<urn:row:', id, '> <urn:p${at}> ${object} .'`;
  });
  const types = Object.keys(columns).map((name) => `${name}: 'VARCHAR'`);
  const read = `read_csv(${duckdb.text(csv)}, header = true, auto_detect = false, columns = {${types}})`;
  return `SELECT concat(${triples.join(', chr(10), ')}) FROM ${read}`;
}

/** Compiled expressions against SQL that trusts its input: it checks no value, escapes nothing and keeps duplicates. */
export const suite: Suite = async (options) => {
  const rows = Math.max(100, Math.round(1_000_000 * options.scale));
  const folder = benchFolder('expressions');
  const items = Object.entries(columns).map(([name, sql]) => `${sql} AS ${name}`);
  const csv = await generateFile(join(folder, `rows-${rows}.csv`), `SELECT ${items} FROM range(${rows}) AS rows(i)`);
  for (const [name, binds] of Object.entries(cases).filter(([name]) => options.wants(name))) {
    const sms = join(folder, `${name}.sms`);
    writeFileSync(sms, mapping(binds));
    await compare(
      `${name}: ${rows} rows`,
      [quadrilleImport([sms, csv]), handWrittenSql('SELECT 1', lines(binds, csv))],
      options,
    );
  }
};
