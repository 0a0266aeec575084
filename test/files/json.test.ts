import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { describeError } from '../../src/errors/describe-error.js';
import { load, rowsOf, sample } from './load.js';

const failure = (...args) => load(...args).then(() => 'no error', describeError);
const paths = (iterator: string) => ({ from: { kind: 'jsonPath', path: 'data.csv', iterator }, match: 'exact' });

describe('values', () => {
  it('keeps every digit and tells the types apart', async () => {
    const numbers = ['12345678901234567890.1234567891', '0.00000000000123', '9007199254740993', '1.50', '-0', '1E+400'];
    const rows = await rowsOf(`[${numbers}, "1", "", true, false, null]`, ['v'], sample(['?v']));
    expect(rows.flat()).toEqual([...numbers.map((text) => `n${text}`), 's1', 's', 'btrue', 'bfalse']);
  });

  it('reads escapes in keys and values', async () => {
    const rows = await rowsOf(
      String.raw`{"\u00e9": "a\"\\\n\u001f\u0000\ud83d\ude00é,", "k\n": 1}`,
      ['v', 'k'],
      sample({ é: '?v', '?k': '?x' }),
    );
    expect(rows).toEqual([['sa"\\\n\x1f\0😀é,', 'sk\n']]);
  });
});

describe('a file as people save it', () => {
  const lines = '{"id":1,"name":"Zoë"}\n{"name":"Al","more":[{"id":9}],"id":2}\n';
  it.each([
    ['JSON Lines', lines],
    ['blank lines and CRLF', `\r\n${lines.replaceAll('\n', '\r\n \r\n')}`],
    ['an array', `[${lines.replace('\n', ',')}]`],
    ['documents of several lines', lines.replaceAll('{', '{\n\t')],
    ['a byte-order mark', `\ufeff${lines.trim()}`],
    ['UTF-16', Buffer.from(`\ufeff${lines}`, 'utf16le')],
    ['gzip', gzipSync(lines)],
    [
      'several files',
      { 'a.json': '{"id":1,"name":"Zoë"}', 'b.json': '', 'c.json': '[]', 'd.json': '[{"id":2,"name":"Al"}]' },
    ],
  ])('%s', async (_, content) => {
    for (const shape of [{ id: '?id', name: '?name' }, [{ id: '?id', name: '?name' }]]) {
      expect(await rowsOf(content, ['id', 'name'], sample(shape))).toEqual([
        ['n1', 'sZoë'],
        ['n2', 'sAl'],
      ]);
    }
  });
});

describe('a sample document', () => {
  const orders = { id: '?id', lines: [{ item: '?item', tags: ['?tag'] }] };

  it('repeats for nested arrays, and keeps a row whose array is empty, null or missing', async () => {
    const documents = `{"lines":[{"tags":["x","y"],"item":"a"},{"item":"b"}],"id":1}
{"id":2,"lines":[]}\n{"id":3,"lines":null}\n{"id":4}\n{"id":5,"lines":{"item":"c","tags":"z"}}`;
    expect(await rowsOf(documents, ['id', 'item', 'tag'], sample(orders))).toEqual([
      ['n1', 'sa', 'sx'],
      ['n1', 'sa', 'sy'],
      ['n1', 'sb', null],
      ['n2', null, null],
      ['n3', null, null],
      ['n4', null, null],
      ['n5', 'sc', 'sz'],
    ]);
    expect(await rowsOf('{"id":4}', ['id', 'item'], sample(orders))).toEqual([['n4', null]]);
  });

  it('binds a variable key for each member that no fixed key names', async () => {
    const rows = await rowsOf('{"a":1,"id":7,"b":null}', ['id', 'k', 'v'], sample({ id: '?id', '?k': '?v' }));
    expect(rows).toEqual([
      ['n7', 'sa', 'n1'],
      ['n7', 'sb', null],
    ]);
  });

  it('matches an array of several elements by position', async () => {
    expect(await rowsOf('{"at":[1,2,3]}\n{"at":[4]}', ['x', 'y'], sample({ at: ['?x', '?y'] }))).toEqual([
      ['n1', 'n2'],
      ['n4', null],
    ]);
  });

  it('multiplies sibling arrays only where a rule combines them', async () => {
    const content = '{"a":[1,2,3],"b":[4,5]}\n{"a":[],"b":[6,7]}';
    const rowsWith = async (together) =>
      (await rowsOf(content, ['a', 'b'], { ...sample({ a: ['?a'], b: ['?b'] }), together })).map((row) => row.join(''));
    expect(await rowsWith([['a'], ['b']])).toEqual(['n1n4', 'n2n5', 'n3n4', 'n6', 'n7']);
    expect(await rowsWith([['a', 'b']])).toEqual(['n1n4', 'n1n5', 'n2n4', 'n2n5', 'n3n4', 'n3n5', 'n6', 'n7']);
  });

  it('says where each file starts, and stops at a limit', async () => {
    const files = { 'a.json': '{"id":1,"lines":[{"item":1},{"item":2}]}', 'b.json': '{"id":2}', 'c.json': '{"id":3}' };
    expect((await load(files, ['id', 'item'], sample(orders))).table.files.map(({ firstRow }) => firstRow)).toEqual([
      1, 3, 4,
    ]);
    for (const limit of [0, 1, 3])
      expect(await rowsOf(files, ['id', 'item'], { ...sample(orders), limit })).toHaveLength(limit);
  });

  it.each([
    ['{"id":{"a":1}}', 'is an object, where the mapping takes a single value'],
    ['{"id":[1]}', 'is an array, where the mapping takes a single value'],
    ['{"id":1,"lines":[7]}', 'is a single value, where the mapping has an object'],
    ['{"id":1,"id":2}', 'its object has twice'],
    ['{"id":"\\ud83d"}', 'half of a surrogate pair'],
  ])('takes %s for a data error', async (document, reason) => {
    const { rejects } = await load(`{"id":0,"lines":[{"item":0}]}\n${document}`, ['id', 'item'], sample(orders));
    expect(rejects).toMatchObject([{ line: 2, reason: expect.stringContaining(reason) }]);
  });

  it.each([
    [
      'lines that are not JSON',
      { a: '{"id":1}\n{"id":{},\n{"id":2}\n', b: '{"id":3}\n{"id"' },
      { id: '?id' },
      undefined,
      3,
      2,
    ],
    ['those within the limit', '{"id":1}\n{\n{\n{"id":2}\n', { id: '?id' }, 2, 1, 1],
    ['no record that stays a row', '[{"id":1}, {"id":{}}, 7]', { id: '?id' }, undefined, 3, 0],
    ['documents that cannot hold the rows', '[{"all":[1,2]}, 7, [{"all":[3]}]]', { all: ['?id'] }, undefined, 2, 2],
  ])('counts as malformed %s', async (_, content, document, limit, kept, malformed) => {
    const { rows, table } = await load(content, ['id'], { ...sample(document), limit });
    expect([rows.length, table.malformed]).toEqual([kept, malformed]);
  });

  it('leaves out the whole of a malformed line', async () => {
    const content = '{"id":1}\n{"id":2,"lines":[{"item":"a"},\n{"id":3,"lines":[{"item":"b"}]}\n{"id":NaN}';
    const { rows, rejects } = await load(content, ['id', 'item'], sample(orders));
    expect(rows).toEqual([
      ['n1', null],
      ['n3', 'sb'],
    ]);
    expect(rejects).toMatchObject([
      { line: 2, value: '{"id":2,"lines":[{"item":"a"},' },
      { line: 4, reason: expect.stringContaining('true, false and null') },
    ]);
  });

  it.each([
    ['[\n{"id":1},\n]', /expected a value[\s\S]*line 3/],
    ['// note\n{"id":1}', /no comments[\s\S]*line 1/],
    ['{\n"id":1', /ends inside a value[\s\S]*line 2/],
    ['['.repeat(1001), /nested deeper than the limit of 1000/],
    [Buffer.from('{\n"id":"\xe9"}', 'latin1'), /not UTF-8[\s\S]*line 2/],
    ['{"ID":1}', /key "id"[\s\S]*Did you mean "ID"/],
    ['{"id":1,"line":[]}', /key "lines"[\s\S]*Did you mean "line"/],
    [' ', /is empty/],
  ])('refuses %#', async (content, message) => {
    expect(await failure(content, ['id', 'item'], sample(orders))).toMatch(message);
  });

  it('accepts a key that no document has, where its variable may be unbound', async () => {
    expect(await rowsOf('{"a":1}', ['a', 'b?'], sample({ a: '?a', b: '?b', c: '?c' }))).toEqual([['n1', null]]);
  });
});

describe('JSONPath', () => {
  const content = `{"count":2,"people":[{"id":1,"zip code":"A","home":{"city":"X"},"tags":["a","b\\n"],"pets":[{"name":"P"},{"name":"Q"}]},
{"id":2,"home":null,"tags":[],"pets":[{"name":"R"}]}]}`;

  it.each([
    ['id', ['n1', 'n2']],
    ['$.home.city', ['sX', null]],
    ['zip code', ['sA', null]],
    ["$['zip code']", ['sA', null]],
    ['$.home.*', ['sX', null]],
    ['tags[1]', ['sb\n', null]],
    ['tags', [['sa', 'sb\n'], null]],
    ['$.pets[*].name', [['sP', 'sQ'], ['sR']]],
  ])('reads %s', async (reference, values) => {
    expect((await rowsOf(content, [reference], paths('$.people[*]'))).map(([value]) => value)).toEqual(values);
  });

  it.each([
    ['$', 'count', ['n2']],
    ['$.people', 'id', ['n1', 'n2']],
    ['$.people[*].pets[*]', 'name', ['sP', 'sQ', 'sR']],
    ['$.people[*].tags[*]', '$', ['sa', 'sb\n']],
    ['$.people[1].tags[*]', '$', []],
  ])('iterates over %s', async (iterator, reference, values) => {
    expect((await rowsOf(content, [reference], paths(iterator))).flat()).toEqual(values);
  });

  it('reads references that overlap', async () => {
    expect((await rowsOf(content, ['tags[0]', 'tags[*]'], paths('$.people[0]')))[0]).toEqual(['sa', ['sa', 'sb\n']]);
  });

  it.each([
    ['$..name', 'a descendant segment'],
    ['$.people[?(@.id == 1)]', 'a filter'],
    ['$.people[0:1]', 'a slice'],
    ['$.people[-1]', 'a negative index'],
    ['$.people[0,1]', 'a union'],
    ['$.people.length()', 'a function'],
    ['$.people[', 'is not a JSONPath'],
    ['$.peple[*]', 'Did you mean "people"'],
  ])('refuses %s', async (iterator, message) => {
    expect(await failure(content, ['id'], paths(iterator))).toContain(message);
  });
});
