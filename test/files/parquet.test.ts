import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { describeFiles } from '../../src/sources/files/describe-files.js';
import { scratch } from '../support/scratch.js';
import { load, rowsOf, sharedEngine } from './load.js';

async function parquet(select: string) {
  const path = scratch()('made.parquet');
  await (await sharedEngine()).run(`COPY (${select}) TO '${path}'`);
  return readFileSync(path);
}

describe('Parquet', () => {
  it('gives each type as exact text, in any time zone', async () => {
    const cases = [
      ['70.22::FLOAT', 'double', '70.22'],
      ['0.1::DOUBLE + 0.2', 'double', '0.30000000000000004'],
      ['18446744073709551615::UBIGINT', 'integer', '18446744073709551615'],
      ['12345678901234567890.1234567891', 'decimal', '12345678901234567890.1234567891'],
      ['-0.5::DECIMAL(2,2)', 'decimal', '-0.50'],
      ['true', 'boolean', 'true'],
      ["''", 'string', ''],
      ["'\\xAA'::BLOB", 'binary', 'AA'],
      ["DATE '0045-03-15 (BC)'", 'date', '0045-03-15 BC'],
      ["TIME '03:04:05.000123'", 'time', '03:04:05.000123'],
      ["TIMESTAMP '2024-03-10 02:30:00'", 'dateTime', '2024-03-10 02:30:00'],
      ["TIMESTAMPTZ '2020-01-02 03:04:05+02'", 'dateTime', '2020-01-02 01:04:05+00'],
      ["TIMESTAMPTZ '0045-03-15 (BC) 10:00:00+00'", 'dateTime', '0045-03-15 10:00:00+00 BC'],
      ["TIMESTAMPTZ 'infinity'", 'dateTime', 'infinity'],
      ["'2020-01-02 03:04:05.123456789+00'::TIMESTAMPTZ_NS", 'dateTime', '2020-01-02 03:04:05.123456789+00'],
      ["INTERVAL '14 months 3 days 5 hours 4.05 seconds'", 'duration', 'P14M3DT5H0M4.050000S'],
      ["{a: ['x', NULL], b: 1234567890123456789.25}", 'string', '{"a":["x",null],"b":1234567890123456789.25}'],
    ];
    const row = cases.map(([sql], at) => `${sql} AS v${at}`);
    const content = await parquet(`SELECT 1 AS id, ${row} UNION ALL BY NAME SELECT 2 AS id ORDER BY id`);
    const engine = await sharedEngine();
    await engine.run("SET TimeZone = 'America/New_York'");
    const { table, rows } = await load(
      content,
      cases.map((_, at) => `v${at}`),
    );
    expect(table.columns.map(({ type }, at) => [type, rows[0][at]])).toEqual(cases.map(([, ...expected]) => expected));
    expect(rows[1]).toEqual(cases.map(() => null));
  });

  it('keeps the nanoseconds of INT96, and refuses decimals that would be rounded', async () => {
    // Written by pyarrow, since DuckDB writes neither.
    const content = readFileSync(new URL('int96-and-decimal256.parquet', import.meta.url));
    expect(await rowsOf(content, ['time'])).toEqual([['2020-01-02 03:04:05.123456789'], [null]]);
    await expect(load(content, ['big'])).rejects.toThrow('more than 38 digits');
  });

  it('finds columns by name in several files, and counts on', async () => {
    const first = await parquet("SELECT range AS id, 'a' AS name FROM range(2)");
    const files = {
      'a [1].parquet': first,
      'b.parquet': first,
      'c.parquet': await parquet('SELECT NULL AS "Name", 2.5 AS id'),
    };
    const { rows, table } = await load(files, ['id', 'name']);
    expect(rows.join(' ')).toBe('0,a 1,a 0,a 1,a 2.5,');
    expect([table.columns.map(({ type }) => type), table.files.map(({ firstRow }) => firstRow)]).toEqual([
      ['decimal', 'string'],
      [1, 3, 5],
    ]);
    for (const limit of [0, 3]) expect(await rowsOf(files, ['id'], { limit })).toHaveLength(limit);
    await expect(load({ ...files, d: await parquet("SELECT 'x' AS id") }, ['id'])).rejects.toThrow(
      'The type of column "id"',
    );
    await expect(load({ ...files, 'd.csv': 'id\n' }, ['id'])).rejects.toThrow('d.csv is not');
    await expect(load({ 'cut.parquet': first.subarray(0, 50) }, ['id'])).rejects.toThrow(
      /cannot be read.*cut\.parquet/,
    );
  });
});

describe('describeFiles', () => {
  const described = async (content, name = 'data') =>
    describeFiles([scratch({ [name]: content })(name)], { engine: await sharedEngine(), properties: {} });

  it.each([
    'id,name\n1,a\n',
    'id;name\n1;a, b\n2;c\n',
    'Staff list\nid\tname\n1\ta\n',
    'Staff,\n\nid,name,\n1,a,\n',
    'Exported,today,by,me\nSource,HR,team,\n\nid,name\n1,a\n2,b\n3,c\n',
    '# Exported: today\n# Source: HR\nid|name\n1|a\n',
    'Source,\nHR,\n,\nid,name\n1,a\n',
    'id,name\n1,a,b\n2,c,d\n',
  ])('finds the header of %j with no mapping', async (content) => {
    expect(await described(content)).toEqual({ kind: 'csv', names: ['id', 'name'], types: ['string', 'string'] });
  });

  it('keeps a last column that has a value but no name', async () => {
    expect((await described(`a,b,,\n${'1,2,,\n'.repeat(20_000)}1,2,x,\n`)).names).toEqual(['a', 'b', '']);
  });

  it('gives the types of Parquet columns', async () => {
    expect(await described(await parquet('SELECT 1 AS id'))).toEqual({
      kind: 'csv',
      names: ['id'],
      types: ['integer'],
    });
  });

  it('samples JSON, and closes a document that is longer than the head', async () => {
    expect(await described('{"a":"],"}\n{"b":[1]}')).toEqual({ kind: 'json', samples: [{ a: '],' }, { b: [1] }] });
    const { samples } = await described(JSON.stringify({ items: Array(200_000).fill({ id: 1 }) }));
    expect(samples[0].items[1000]).toEqual({ id: 1 });
  });
});
