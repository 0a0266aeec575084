import fc from 'fast-check';
import { Store } from 'oxigraph';
import { describe, expect, onTestFinished, test } from 'vitest';
import { XSD } from '../../src/rdf/vocabulary.js';
import { queryEmbedded } from '../../src/writeback/embedded/query-embedded.js';
import { readEmbedded } from '../../src/writeback/embedded/read-embedded.js';
import { loadLimits } from '../../src/writeback/embedded/sparql/load-reach.js';
import { updateEmbedded } from '../../src/writeback/embedded/update-embedded.js';
import { writeEmbedded } from '../../src/writeback/embedded/write-embedded.js';
import { expectSameGraph, sortedLines } from '../support/graphs.js';
import { asLines, linesOf, quadsOf, testEngine } from '../support/quads.js';
import { scratch } from '../support/scratch.js';

const engine = await testEngine();
const prefixes = { '': 'e:' };
const typed = (value, type) => `"${value}"^^<${XSD}${type}>`;

async function storeOf(rows) {
  const folder = scratch()();
  await writeEmbedded(engine, quadsOf(engine, rows), folder, {
    mode: 'add',
    graphs: [],
    owner: '',
    allowShrink: false,
  });
  const query = (text, options) => queryEmbedded(engine, folder, text, { prefixes, ...options });
  return {
    query,
    rows: async (text) => (await query(text, { accept: 'text/tab-separated-values' })).body.split('\n').slice(1, -1),
    update: (text) => updateEmbedded(engine, folder, text, { prefixes }),
    lines: () => readEmbedded(folder, (view) => linesOf(engine, view.quads())),
  };
}

describe('loading only what is in reach changes no answer', () => {
  const node = fc.constantFrom('<e:a>', '<e:b>', '<e:c>', '<e:d>');
  const quad = fc.tuple(
    node,
    fc.constantFrom('<e:p>', '<e:q>', '<e:r>'),
    fc.oneof(node, fc.constant('"x\\\\"')),
    fc.constantFrom('', '<e:g>', '<e:h>'),
  );
  const data = [
    ...fc.sample(fc.uniqueArray(quad, { selector: String, minLength: 50, maxLength: 50 }), { seed: 4, numRuns: 1 })[0],
    ['<e:lone>', '<e:other>', '_:n', ''],
    ['_:n', '<e:deep>', '"é"', ''],
    ['<e:lone>', '<e:other>', '<e:far>', '<e:i>'],
  ];
  const whole = () => {
    const store = new Store();
    store.load(asLines(data).join('\n'), { format: 'nq' });
    return store;
  };
  const anonymous = (text) => sortedLines(text.replace(/_:\w+/g, '_:'));

  test.each([
    'SELECT * { ?s :p ?o OPTIONAL { ?o :q [ :r ?z ] } FILTER NOT EXISTS { ?o :r ?s } }',
    'SELECT * { { ?s ?p "x\\\\" } UNION { ?s ?p "\\u00E9" } UNION { <e:\\u0062> ?p ?s } }',
    'SELECT * { ?s :p* ?o }',
    'SELECT * { { :lone (:p|:q)? ?o } UNION { ?o ^:p/:q* :a } UNION { :lone !:p ?o } }',
    'SELECT ?g { GRAPH ?g { FILTER NOT EXISTS { ?s :p ?o } } }',
    'SELECT ?s (EXISTS { GRAPH :h { ?s :q :a } } AS ?e) FROM :g FROM NAMED :h { ?s :p ?o }',
    'SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s :p ?o } }',
    'SELECT (COUNT(*) AS ?n) { ?s ?p ?s }',
    'CONSTRUCT WHERE { ?s :q ?o }',
    'DESCRIBE :lone',
    'DESCRIBE ?o { ?s :p ?o }',
  ])('%s', async (text) => {
    const accept = text.startsWith('SELECT') ? 'text/tab-separated-values' : 'application/n-triples';
    const expected = anonymous(whole().query(`PREFIX : <e:> ${text}`, { results_format: accept }));
    expect(expected.length).toBeGreaterThan(1);
    expect(anonymous((await (await storeOf(data)).query(text, { accept })).body)).toEqual(expected);
  });

  test.each([
    'INSERT DATA { :lone :other :new, [] GRAPH :i { :lone :other :far } }',
    'DELETE { ?s :q ?o } INSERT { ?o :deep ?s } WHERE { ?s :p|:other ?o FILTER(!isLiteral(?o)) }',
    'WITH :g DELETE { ?s ?p ?o } USING :h WHERE { ?s ?p ?o } ; DELETE WHERE { GRAPH ?g { :a :p ?o } }',
    'MOVE :g TO :h ; ADD :i TO DEFAULT ; DELETE DATA { :lone :other :far }',
    'CLEAR DEFAULT ; DROP GRAPH :g',
  ])('%s', async (text) => {
    const [store, expected] = [await storeOf(data), whole()];
    expected.update(`PREFIX : <e:> ${text}`);
    const { added, removed } = await store.update(text);
    expectSameGraph((await store.lines()).join('\n'), expected.dump({ format: 'nq' }));
    expect(data.length + added - removed).toBe(expected.size);
  });
});

describe('literals stay as written', () => {
  const values = [typed('007', 'int'), typed('7', 'integer'), typed('1.50', 'decimal'), typed('7.022E1', 'double')];
  const data = values.map((value) => ['<e:s>', '<e:p>', value]);

  test('any literal comes back from a query', async () => {
    const types =
      'integer decimal double float boolean long unsignedByte date dateTime dateTimeStamp time gYear gMonth duration dayTimeDuration'.split(
        ' ',
      );
    const number = fc.stringMatching(/^[+-]?\d{1,10}(\.\d{1,7})?(E\d)?$/);
    const moment = fc.stringMatching(
      /^(20[0-2]\d(-0[1-9]-[0-2][1-8])?)?T?([0-2][0-4]:00:[05]0(\.\d{1,3})?)?(Z|[+-]00:00)?$/,
    );
    const form = fc.oneof(number, moment, fc.constantFrom('true', '1', 'PT60M', '-0', '0.000001', 'INF', '--01'));
    const literals = new Set(
      fc.sample(form, { seed: 5, numRuns: 300 }).flatMap((value) => types.map((type) => typed(value, type))),
    );
    const rows = [...literals].map((value) => ['<e:s>', '<e:p>', value]);
    const { body } = await (await storeOf(rows)).query('CONSTRUCT WHERE { ?s ?p ?o }', {
      accept: 'application/n-triples',
    });
    expect(sortedLines(body)).toEqual(asLines(rows));
  });

  test('expressions see values, and patterns see terms', async () => {
    const { rows } = await storeOf(data);
    expect(
      await rows(
        'SELECT ?o (?o + 1 AS ?n) (DATATYPE(?o) AS ?t) { ?s :p ?o FILTER(?o) FILTER(?o >= 7) } ORDER BY DESC(?o) STR(?o)',
      ),
    ).toEqual([
      `${values[3]}\t"71.22"^^<${XSD}double>\t<${XSD}double>`,
      `${values[0]}\t8\t<${XSD}int>`,
      `7\t8\t<${XSD}integer>`,
    ]);
    expect(
      await rows(
        'SELECT (SUM(?o) AS ?sum) { VALUES ?o { 1.50 "007"^^xsd:int 07 } ?s :p ?o, 7.022E1 } GROUP BY ?s HAVING (MAX(?o) = 7)',
      ),
    ).toEqual(['8.5']);
  });

  test('an update changes only the quads that it names', async () => {
    const store = await storeOf([...data, ['_:b', '<e:p>', typed('+1', 'integer')]]);
    const before = await store.lines();
    const result = await store.update(
      'DELETE DATA { :s :p 7 } ; INSERT { ?s :q ?o, 01 } WHERE { ?s :p ?o FILTER(?o = 1) }',
    );
    const blank = before.at(-1).split(' ')[0];
    const added = asLines(['+1', '01'].map((value) => [blank, '<e:q>', typed(value, 'integer')]));
    expect(await store.lines()).toEqual([...before.filter((line) => !line.includes('"7"')), ...added]);
    expect(result).toEqual({ added: 2, removed: 1 });
  });
});

describe('limits and errors', () => {
  const data = ['a', 'b', 'c'].map((name) => [`<e:${name}>`, '<e:p>', '"1"']);

  test('past the size limit, only what is narrow, a count or a first page is answered', async () => {
    const { rows, update } = await storeOf(data);
    const { quads } = loadLimits;
    loadLimits.quads = 2;
    onTestFinished(() => void Object.assign(loadLimits, { quads }));
    await expect(rows('SELECT * { ?s ?p ?o }')).rejects.toMatchObject({ code: 'too-large' });
    expect(await rows('SELECT ?o { :a ?p ?o }')).toEqual(['"1"']);
    expect(await rows('SELECT (COUNT(*) AS ?n) { ?s ?p ?o }')).toEqual(['3']);
    expect(await rows('SELECT * { ?s ?p ?o } LIMIT 2')).toHaveLength(2);
    expect(await update('DROP ALL')).toEqual({ added: 0, removed: 3 });
  });

  test('a failed update changes nothing', async () => {
    const store = await storeOf(data);
    await expect(store.update('DELETE WHERE { ?s ?p ?o } ; CREATE GRAPH :g ; CREATE GRAPH :g')).rejects.toMatchObject({
      code: 'sparql-failed',
    });
    expect(await store.lines()).toEqual(asLines(data));
  });

  test('bad requests are told apart', async () => {
    const { query } = await storeOf(data);
    await expect(query('SELECT *\n{ ?s ?p }')).rejects.toMatchObject({
      code: 'sparql-syntax',
      place: { line: 2, column: 9 },
    });
    await expect(query('DROP ALL')).rejects.toMatchObject({ code: 'sparql-syntax' });
    await expect(query('ASK {}', { accept: 'text/html' })).rejects.toMatchObject({ code: 'not-acceptable' });
  });

  test("the protocol's dataset and Accept header are followed", async () => {
    const { query } = await storeOf([[...data[0], '<e:g>'], data[1]]);
    const answer = await query('SELECT ?s { ?s ?p ?o }', { defaultGraphs: ['e:g'], accept: '*/*;q=0.1, text/csv' });
    expect(answer).toEqual({ mediaType: 'text/csv', body: 's\r\ne:a\r\n' });
  });

  test('a query that runs on can be cancelled', async () => {
    const { query } = await storeOf(data);
    const endless = `SELECT (COUNT(*) AS ?n) { ${Array.from({ length: 30 }, (_, n) => `?s${n} :p ?o${n} .`).join(' ')} }`;
    await expect(query(endless, { signal: AbortSignal.timeout(200) })).rejects.toMatchObject({
      name: expect.stringMatching(/Abort|Timeout/),
    });
  });
});
