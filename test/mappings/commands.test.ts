import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { checkMapping, generateMapping } from '../../src/index.js';
import { importToText } from '../support/fixtures.js';
import { expectSameGraph } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';

const base = 'http://example.com/shop';

describe('generateMapping', () => {
  it('gives the graph of an import with no mapping, and casts that work once uncommented', async () => {
    const inputs = [scratch({ 'a.csv': 'id;Unit Price;zip;"note\n} #"\n1;2.5;01234;"x\ny"\n' })('a.csv')];
    const text = await generateMapping(inputs, { base });
    expectSameGraph(
      (await importToText({ inputs, mapping: { text } })).text,
      (await importToText(inputs, { base })).text,
    );
    const cast = await importToText({ inputs, mapping: { text: text.replaceAll('# BIND', 'BIND') } });
    expect(cast.text).toMatch(/#id> "1"\^\^<[^>]*#integer>/);
    expect(cast.text).toContain('#zip> "01234" .');
  });

  it('follows nested JSON', async () => {
    const order = (id: number, lines: object[]) =>
      JSON.stringify({ id, tags: ['a', 'b'], 'ship to': { city: 'Ulm' }, lines, mixed: id === 1 ? 'a' : [] });
    const inputs = [scratch({ 'o.jsonl': `${order(1, [{ sku: 'x' }, { sku: 'y' }])}\n${order(2, [])}\n` })('o.jsonl')];
    const starter = await generateMapping(inputs, { base });
    expect(starter).toMatch(/^# Left out.*"mixed"$/m);
    const { text } = await importToText({ inputs, mapping: { text: starter } });
    expectSameGraph(
      text,
      `@prefix : <${base}#> .
      <${base}/1> :id 1 ; :tags "a", "b" ; :ship%20to [ :city "Ulm" ] ; :lines [ :sku "x" ], [ :sku "y" ] .
      <${base}/2> :id 2 ; :tags "a", "b" ; :ship%20to [ :city "Ulm" ] .`,
    );
    await expect(importToText(inputs)).rejects.toThrow('JSON cannot be imported without a mapping');
  });

  it('keeps JSON objects without an id apart, and their arrays too', async () => {
    const inputs = [scratch({ 'a.json': '[{"x":{"größe":1}},{"x":{"größe":2}},{"x":{"tags":[3]}}]' })('a.json')];
    const { text } = await importToText({ inputs, mapping: { text: await generateMapping(inputs, { base }) } });
    expectSameGraph(text, `@prefix : <${base}#> . [] :x [ :größe 1 ] . [] :x [ :größe 2 ] . [] :x [ :tags 3 ] .`);
  });

  it('does not lose a column that only a later file has', async () => {
    const path = scratch({ 'a.csv': 'id\n1\n', 'b.csv': 'id,extra\n2,x\n' });
    await expect(importToText([path('a.csv'), path('b.csv')])).rejects.toThrow('extra');
  });

  it.each([
    [{ 'unique.key.sets': '(nr)' }, 'unique.key.sets names "nr"'],
    [{ base: 'http://e/> <x' }, 'not a valid IRI'],
    [{ base: 'shop' }, 'cannot be a base'],
  ])('refuses %o', async (properties, message) => {
    await expect(generateMapping({ properties, inputs: [scratch({ 'a.csv': 'id\n1\n' })('a.csv')] })).rejects.toThrow(
      message,
    );
  });
});

describe('checkMapping', () => {
  const check = (to: string) => {
    const text = `MAPPING FROM CSV TO { ?s :p ${to} } WHERE { BIND(template("urn:{id}") AS ?s) }`;
    const inputs = [scratch({ 'a.csv': 'id,n,day\n1,1,2020-01-01\n2,x,2020-02-30\n3,y,\n' })('a.csv')];
    return checkMapping({ inputs, mapping: { text } });
  };

  it('passes a good mapping', async () => {
    expect(await check('?n')).toMatchObject({ problems: [], rows: 3, triples: 3 });
  });

  it('reports a syntax error, and every unknown column', async () => {
    expect((await check('?n ?day')).problems).toMatchObject([
      { code: 'mapping-syntax', place: { line: 1, column: 32 } },
    ]);
    expect((await check('?nn, ?dya')).problems).toMatchObject([
      { code: 'unknown-column' },
      { hint: expect.stringContaining('"day"') },
    ]);
  });

  it('counts the bad values of each column, and saves them all', async () => {
    const { problems, rejects } = await check('"?n"^^xsd:integer, "?day"^^xsd:date');
    expect(problems.map(({ count, message }) => `${count} ${message.split(' (')[0]}`).sort()).toEqual([
      '1 "2020-02-30" is not an xsd:date',
      '2 "x" is not an xsd:integer',
    ]);
    expect(existsSync(rejects as string)).toBe(true);
  });
});
