import { describe, expect, test } from 'vitest';
import { checkMapping, describeError, generateMapping, jobStatus } from '../../src/index.js';
import { importToText } from '../support/fixtures.js';
import { scratch } from '../support/scratch.js';

const sms = (to: string, where = '', from = 'CSV') =>
  `PREFIX : <urn:> MAPPING :m FROM ${from} TO { ${to} } WHERE { BIND(template("urn:{id}") AS ?s) ${where} }`;
const cast = (datatype: string) => sms('?s :p ?o', `BIND(xsd:${datatype}(?v) AS ?o)`);

function graphOf(mapping: string, files: Record<string, string>) {
  const path = scratch({ 'm.sms': mapping, ...files });
  const names = Object.keys(files);
  const isProperties = (name: string) => name.endsWith('.properties');
  return [...names.filter(isProperties), 'm.sms', ...names.filter((name) => !isProperties(name))].map((name) =>
    path(name),
  );
}

async function imported(mapping: string, files: Record<string, string>, options = {}) {
  const { text, result } = await importToText(graphOf(mapping, files), options);
  const values = text
    .split('\n')
    .sort()
    .flatMap((line) => /"(.*)"/.exec(line)?.[1] ?? []);
  return { ...result, values };
}

const failure = (...given: Parameters<typeof imported>) => imported(...given).then(() => 'no error', describeError);

describe('values with two readings', () => {
  test('each file settles its own, and the job and its journal say how', async () => {
    const files = { 'a.csv': 'id;v\n1;1,200\n2;2.5\n', 'b.csv': 'id;v\n3;1,200\n4;2,5\n', 'c.csv': 'id;v\n5;1.250\n' };
    const { values, notices, job } = await imported(cast('decimal'), files);
    expect(values).toEqual(['1200', '2.5', '1.2', '2.5', '1.25']);
    expect(notices).toEqual([
      expect.stringMatching(/a\.csv, column "v" is read with a decimal point, as "2\.5" in row 2/),
      expect.stringMatching(/b\.csv, column "v" is read with a decimal comma, as "2,5" in row 2/),
    ]);
    expect((await jobStatus(job)).notices).toEqual(notices);
  });

  test('one file never settles another', async () => {
    const files = { 'a.csv': 'id,v\n1,13/04/2024\n', 'b.csv': 'id,v\n2,03/04/2024\n' };
    expect(await failure(cast('date'), files)).toMatch(
      /"03\/04\/2024" has two meanings.*csv\.date\.format[\s\S]*b\.csv, line 2/,
    );
  });

  test('the error shows both values', async () => {
    expect(await failure(cast('decimal'), { 'a.csv': 'id;v\n1;1.250\n2;2,5\n' })).toMatch(
      /"1\.250" can be a fraction or thousands.*"2,5" in row 2.*csv\.decimal/,
    );
  });

  test('a column whose values are all valid is in doubt for the commas of another', async () => {
    const mapping = sms('?s :p ?o ; :q ?q', 'BIND(xsd:decimal(?v) AS ?o) BIND(xsd:decimal(?w) AS ?q)');
    expect(await failure(mapping, { 'a.csv': 'id;v;w\n1;1.250;2,5\n' })).toMatch(
      /"1\.250".*"2,5" in row 1 of column "w"/,
    );
  });
});

describe('text that the mapping computed', () => {
  const pointed = 'REPLACE(?v, ",", ".")';
  const read = (text: string, values: string[], properties = '') =>
    [
      sms('?s :p ?o', `BIND(xsd:decimal(${text}) AS ?o)`),
      {
        'a.csv': `id;v;total\n${values.map((value, id) => `${id};${value};52,77\n`).join('')}`,
        'p.properties': properties,
      },
    ] as const;

  describe.each(['', 'csv.decimal=,', 'csv.decimal=.'])('with "%s"', (properties) => {
    test.each([
      [pointed, '1,759'],
      ['REPLACE(REPLACE(?v, "\\\\.", ""), ",", ".")', '1,759'],
      [`STRAFTER(${pointed}, " ")`, 'Fr. 1,759'],
      [`IF(CONTAINS(?v, ","), ${pointed}, ?v)`, '1,759'],
      ['CONCAT(STRBEFORE(?v, ","), ".", STRAFTER(?v, ","))', '1,759'],
      ['STR(xsd:integer(?v) / 1000)', '1759'],
      ['COALESCE(?v, "1.759")', ''],
    ])('has the point that %s wrote', async (text, value) => {
      expect((await imported(...read(text, [value], properties))).values).toEqual(['1.759']);
    });

    test('has that point in each of its items, and under STRDT', async () => {
      const where = `UNNEST(split(${pointed}, "|") AS ?item) BIND(STRDT(?item, xsd:decimal) AS ?o)`;
      const [, files] = read('', ['1,759|2,5'], properties);
      expect((await imported(sms('?s :p ?o', where), files)).values).toEqual(['1.759', '2.5']);
    });

    test('never takes that point for a thousands mark', async () => {
      expect(await failure(...read(pointed, ['1.250,500'], properties))).toMatch(/"1\.250\.500" (is not|does not fit)/);
    });
  });

  test.each([
    [pointed, '1.250'],
    ['REPLACE(?v, "[^0-9.,]", "")', '€ 1. 250'],
    [`REPLACE(${pointed}, "\\\\.-", "")`, '1.250,-'],
    ['STRBEFORE(?v, " ")', '1.250 kg'],
    ['COALESCE(?v, "0.0")', '1.250'],
    ['COALESCE(REPLACE(?v, " ", ""), "0.0")', '1. 250'],
  ])("keeps the file's own point through %s", async (text, value) => {
    expect(await failure(...read(text, [value]))).toMatch(/"1\.250" can be a fraction or thousands/);
    expect((await imported(...read(text, [value], 'csv.decimal=,'))).values).toEqual(['1250']);
  });

  test('is refused where its point can be its own or that of a cell, and the two differ', async () => {
    const first = 'REPLACE(STRBEFORE(?v, " "), ",", ".")';
    for (const value of ['1,250 kg (1.250 g)', '1,250 kg (11.250 g)']) {
      expect(await failure(...read(first, [value], 'csv.decimal=,'))).toContain("a cell's thousands mark");
    }
    const unit = 'REPLACE(?v, " kg[.] ", ".")';
    expect(await failure(...read(unit, ['1 kg. 250'], 'csv.decimal=,'))).toContain("a cell's thousands mark");
    expect((await imported(...read(unit, ['12 kg. 50'], 'csv.decimal=,'))).values).toEqual(['12.5']);
    expect((await imported(...read(first, ['2,5 kg (2.500 g)'], 'csv.decimal=,'))).values).toEqual(['2.5']);
  });

  test('is in doubt for a comma that the mapping replaced in another row', async () => {
    const [mapping] = read(pointed, []);
    expect(await failure(mapping, { 'a.csv': 'id;v\n1;7\n2;2,5\n3;1.250\n' })).toMatch(/"1\.250".*"2,5" in row 2/);
  });
});

describe('a column that no mapping uses', () => {
  test.each(['id;price;v\n1;2,50 €;1.250\n2;13,75 €;3.400\n', 'id,price,v\n1,"2,50",1.250\n'])(
    'raises a doubt with its decimal commas: %j',
    async (text) =>
      expect(await failure(cast('decimal'), { 'a.csv': text })).toMatch(/"1\.250".*row 1 of column "price"/),
  );

  test.each(['1,"2,4",1.250\n2,3,1.250', '1,"1,200",1.250', '1,"a 2,5",1.250'])('raises none with %j', async (rows) => {
    expect((await imported(cast('decimal'), { 'a.csv': `id,other,v\n${rows}\n` })).values).toContain('1.25');
  });
});

test('csv.footer=true says when it finds no footer', async () => {
  const { notices } = await imported(sms('?s :p ?v'), {
    'a.csv': 'id,v\n1,a\nTotal,b\n',
    'p.properties': 'csv.footer=true',
  });
  expect(notices).toEqual([expect.stringContaining('left nothing out')]);
});

describe('rows above the header', () => {
  const mapping = sms('?s :p ?v');

  test.each(['a,1\nb,2\nid,v\nz,3\n', 'a,\n\nb,\nid,v\nz,\n'].map((text, at) => [text, at + 3]))(
    'are an error if they can be records: %j',
    async (text, line) => {
      expect(await failure(mapping, { 'a.csv': text })).toMatch(
        new RegExp(`header is on line ${line}, below rows[^]*csv.titles`),
      );
    },
  );

  test('are an error where the header was sorted to the end, however sparse they are', async () => {
    expect(await failure(mapping, { 'a.csv': '1,a,,,,\n2,b,,,,\nid,v,w,x,y,z\n' })).toMatch(
      /header is on line 3, below/,
    );
  });

  test.each([
    ['Staff list\n\nid,v\n1,a\n', '', 'line 1, above the header, is left out: "Staff list"'],
    [
      '\nBy,Ann\nOn,Monday\nid,v\n1,a\n',
      'csv.titles=true',
      '2 lines above the header, from line 2, are left out: "By,Ann"',
    ],
  ])('are left out with a notice: %j', async (text, properties, notice) => {
    const { values, notices } = await imported(mapping, { 'a.csv': text, 'p.properties': properties });
    expect([values, notices]).toEqual([['a'], [expect.stringContaining(notice)]]);
  });

  test('are the header under csv.titles=false', async () => {
    const files = { 'a.csv': 'Staff,\nid,v\n1,a\n', 'p.properties': 'csv.titles=false' };
    expect(await failure(mapping, files)).toMatch(/header of .* has "Staff"/);
  });
});

describe('a space after each separator', () => {
  test('is left out by the header and the record alone', async () => {
    const { values, notices } = await imported(sms('?s :p ?v'), { 'a.csv': 'id, v, w\n1, a, x\n2, b,x\n' });
    expect([values, notices]).toEqual([['a', ' b'], [expect.stringContaining('space after each separator')]]);
  });

  test('is asked about where there is no header', async () => {
    const mapping = 'MAPPING FROM CSV TO { <urn:s> <urn:p> ?1 } WHERE { }';
    const files = (more: string) => ({ 'a.csv': '1, a\n', 'p.properties': `csv.header=false\n${more}` });
    expect(await failure(mapping, files(''))).toContain('csv.spaced=true');
    expect((await imported(mapping, files('csv.spaced=true'))).values).toEqual(['a']);
    expect((await imported(mapping, files('csv.spaced=false'))).values).toEqual([' a']);
  });
});

describe('every row is accounted for', () => {
  test('once', async () => {
    const mapping = sms('?s :p ?o', 'FILTER(?v != "0") BIND(xsd:integer(?v) AS ?o)');
    const data = 'id,v\n1,5\n2,0\n,0\n,6\n,x\n3,x\n4,1,1\n5,7\n';
    const { runs, notices } = await imported(mapping, { 'a.csv': data }, { onError: 'skip' });
    expect(runs).toMatchObject([{ rows: 8, filtered: 2, rejected: 3, noSubject: 1, triples: 2 }]);
    expect(notices).toEqual([
      expect.stringMatching(/8 rows were read; 2 rows were filtered out; 3 .*; 1 row had no subject/),
    ]);
  });

  test('and not each of its items', async () => {
    const where = 'UNNEST(split(?v, "|") AS ?item) FILTER(?item != "x") BIND(template("urn:{item}{id}") AS ?t)';
    const { runs } = await imported(sms('?t a :T', where), { 'a.csv': 'id,v\n1,a|x|x\n2,x|x\n,a|b|x\n' });
    expect(runs).toMatchObject([{ rows: 3, filtered: 1, rejected: 0, noSubject: 1 }]);
  });

  test('where one of several subjects is enough', async () => {
    const mapping = sms('?s a :S . ?t a :T . :all :has ?s', 'BIND(IRI(?v) AS ?t)');
    const { runs } = await imported(mapping, { 'a.csv': 'id,v,w\n1,,x\n,urn:t,x\n,,x\n' });
    expect(runs).toMatchObject([{ rows: 3, noSubject: 1 }]);
  });

  test('a check finds rows that share a subject and disagree', async () => {
    const mapping = sms('?s :v ?v ; :w ?w ; :item ?item', 'UNNEST(split(?w, "|") AS ?item)');
    const check = await checkMapping(graphOf(mapping, { 'a.csv': 'id,v,w\n1,a,x|y\n1,b,x|y\n2,c,x\n2,c,x\n,d,x\n' }));
    expect(check).toMatchObject({
      problems: [],
      notices: [expect.stringContaining('1 row had no subject')],
      disagreements: [
        { mapping: 'urn:m', predicate: '<urn:v>', subjects: 1, subject: '<urn:1>', values: ['"a"', '"b"'] },
      ],
    });
  });
});

describe('a generated mapping', () => {
  const generated = (text: string) => generateMapping([scratch({ 'a.csv': text })('a.csv')], { base: 'urn:b' });

  test('suggests only a key that is complete and unique', async () => {
    expect(await generated('gap,twice,code\na,x,1\n,y,2\nc,x,3\n')).toMatch(/replace BNODE\(\) with .*\{code\}/);
    expect(await generated('gap,twice\na,x\n,x\n')).not.toContain('template(');
  });

  test.each([
    ['2\n"2,4"\n3', false],
    ['"1,200"\n"3,400"', false],
    ['03/04/2024\n05/06/2024', false],
    ['13/04/2024\n04/13/2024\n01/02/2024', false],
    ['2024-13-45', false],
    ['"2,5"\n"1,200"', true],
    ['03/04/2024\n13/04/2024', true],
    ['1.250\n2.375', true],
  ])('for %j offers a cast: %s', async (values, isOffered) => {
    const rows = values.split('\n').map((value) => `k,${value}\n`);
    expect(/BIND\(xsd:\w+\(\?v\)/.test(await generated(`id,v\n${rows.join('')}`))).toBe(isOffered);
  });
});
