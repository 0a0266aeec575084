import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checkMapping, describeError } from '../../src/index.js';
import { importToText } from '../support/fixtures.js';
import { scratch } from '../support/scratch.js';

const rml = (
  source: string,
  rest = '',
) => `@prefix rml: <http://w3id.org/rml/> . @prefix csvw: <http://www.w3.org/ns/csvw#> .
  <urn:m> rml:logicalSource [ rml:source [ ${source} ] ; ${rest} ] ; rml:subject <urn:s> ;
    rml:predicateObjectMap [ rml:predicate <urn:p> ; rml:objectMap [ rml:reference "v" ] ] .`;
const sms = (from: string, object = '?v') => `MAPPING FROM ${from} TO { <urn:s> <urn:p> ${object} } WHERE {}`;

const files = {
  'a.csv': 'v\nx\n',
  'b.csv': 'v\ny\n',
  'a.json': '{"v":"x"}',
  'a.nt': '<urn:s> <urn:p> "x" .\n',
  'a.parquet': readFileSync(new URL('../files/names-and-nesting.parquet', import.meta.url)),
  'csv.sms': sms('CSV'),
  'json.sms': sms('JSON { { "v": "?v" } }'),
  'sql.sms': sms('SQL { SELECT v FROM t }'),
  'class.sms': sms('CSV', '<urn:C>'),
  'a.rml': rml('rml:path "a.csv"'),
  'all.rml': rml('rml:path "*.csv"'),
  'bars.rml': rml('rml:path "a.csv" ; csvw:dialect [ csvw:delimiter "|" ]'),
};

/** The objects that an import gives, or its error. */
async function outcome(names: string, properties = '', more = {}) {
  const path = scratch({ ...files, ...more, 'p.properties': properties });
  return importToText(['p.properties', ...names.split(' ')].map(path)).then(
    ({ text }) => [...text.matchAll(/> (\S+?)(?:\^\^\S+)? \.$/gm)].map(([, object]) => object).sort(),
    describeError,
  );
}

describe('an input file', () => {
  test.each([
    ['a.rml b.csv', ''],
    ['a.rml *.csv', ''],
    ['sql.sms b.csv', 'jdbc.url=jdbc:postgresql://127.0.0.1:1/none'],
    ['sql.sms b.csv', ''],
  ])('that no mapping reads is refused: %s %s', async (names, properties) => {
    expect(await outcome(names, properties)).toContain('b.csv would not be read');
  });

  test('that the mapping names too is read', async () => {
    expect(await outcome('a.rml a.csv')).toEqual(['"x"']);
    expect(await outcome('all.rml b.csv')).toEqual(['"x"', '"y"']);
  });

  test('that no mapping reads fails mapping check too', async () => {
    await expect(checkMapping(['a.rml', 'b.csv'].map(scratch(files)))).rejects.toMatchObject({ code: 'unused-input' });
  });
});

describe('a csv.* property', () => {
  const database = 'jdbc.url=jdbc:postgresql://127.0.0.1:1/none\n';

  test.each([
    ['csv.null=x', 'json.sms a.json'],
    ['csv.separator=;', 'csv.sms a.parquet'],
    ['csv.encoding=windows-1252', 'csv.sms a.parquet'],
    ['csv.header=false', 'a.parquet'],
    ['csv.encoding=windows-1252', 'a.nt'],
    ['csv.decimal=,', 'a.nt'],
    [`${database}csv.null=x`, 'sql.sms'],
    ['csv.separator=;', 'bars.rml'],
    ['csv.class=urn:C', 'csv.sms a.csv'],
    ['csv.location=/elsewhere/b.csv', 'csv.sms a.csv'],
  ])('that nothing can use is refused: %j with %s', async (properties, names) => {
    expect(await outcome(names, properties)).toContain(`${/csv[.\w]+/.exec(properties)} would have no effect`);
  });

  test('that does not exist is refused for a database too', async () => {
    expect(await outcome('sql.sms', `${database}csv.decimals=,`)).toContain('There is no property csv.decimals');
  });

  test.each([
    ['csv.encoding=windows-1252\ncsv.decimal=,\ncsv.date.format=DMY', 'json.sms a.json', '"x"'],
    ['csv.decimal=,', 'csv.sms a.parquet', '"lower"'],
    ['csv.separator=|', 'bars.rml', '"x"'],
    ['csv.class=urn:C', 'class.sms a.csv', '<urn:C>'],
  ])('that has a use is taken: %j with %s', async (properties, names, object) => {
    expect(await outcome(names, properties)).toEqual([object]);
  });
});

describe("an RML source's settings", () => {
  const read = (name: string, content: string | Buffer, settings: string, properties = '') =>
    outcome('m.rml', properties, { [name]: content, 'm.rml': rml(`rml:path "${name}" ; ${settings}`) });

  test('rml:null leaves out the JSON values that it names, however they are spelt', async () => {
    const content = '[{"v":""},{"v":["N\\u0041","kept",-999]},{"v":"NA"},{"v":"na"},{"v":-9990}]';
    expect(await read('n.json', content, 'rml:null "", "NA", "-999"')).toEqual(['"-9990"', '"kept"', '"na"']);
  });

  test("the encoding of JSON is the mapping's", async () => {
    const content = Buffer.from('{"v":"é"}', 'latin1');
    expect(await read('e.json', content, 'rml:encoding "windows-1252"')).toEqual(['"é"']);
  });

  test('an empty quoteChar makes quotes plain text', async () => {
    expect(await read('q.csv', 'v\n"x"\n', 'csvw:dialect [ csvw:quoteChar "" ]')).toEqual(['"\\"x\\""']);
  });

  test('an empty null marker is not undone by csv.skip.empty', async () => {
    expect(await read('q.csv', 'v,w\n"",1\n', 'rml:null ""', 'csv.skip.empty=false')).toContain('in its place');
  });

  test.each(['rml:null ""', 'rml:null "lower"', 'csvw:dialect [ csvw:header false ]'])(
    'Parquet refuses %s',
    async (setting) => {
      expect(await read('p.parquet', files['a.parquet'], setting)).toContain('Parquet takes none');
    },
  );

  test.each([
    ['rml:path "a.csv" ; rml:null "a" ; csvw:dialect [ csvw:null "b" ]', '', 'A second csvw:null'],
    ['rml:path "a.csv" ; csvw:dialect "excel"', '', 'csvw:dialect takes a dialect'],
    ['rml:path "a.csv"', 'rml:iterator "$.items[*]"', 'rml:iterator on a CSV or Parquet source'],
    ['rml:path "a.json" ; csvw:dialect [ csvw:quoteChar "" ]', '', 'csvw:quoteChar on a JSON source'],
    ['rml:null ""', 'rml:tableName "t"', 'rml:null on a database'],
    ['', 'rml:tableName "t" ; rml:iterator "SELECT 1"', 'rml:iterator on a SQL source'],
    ['', 'rml:query "SELECT 1" ; rml:sqlQuery "SELECT 2"', 'both rml:query and rml:sqlQuery'],
    ['', 'rml:query "SELECT 1" ; rml:referenceFormulation rml:JSONPath', 'JSONPath on a SQL source'],
  ])('[ %s ] %s is refused', async (source, rest, message) => {
    expect(await outcome('m.rml', '', { 'm.rml': rml(source, rest) })).toContain(message);
  });
});
