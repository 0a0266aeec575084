import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { pipe } from '../../src/index.js';
import { escapeLiteral } from '../../src/rdf/term.js';
import { jsonLdPieces } from '../../src/sources/rdf/json-ld-pieces.js';
import { outlineJsonLd } from '../../src/sources/rdf/outline-json-ld.js';
import { locateRdf } from '../../src/sources/rdf/rdf-file.js';
import { scratch } from '../support/scratch.js';

const context = '"@context": { "@vocab": "http://e/" }';
const count = 90;
const hexLabel = `_:${'ab'.repeat(16)}`;
/** A key that maps to no IRI says nothing, and makes the document large at little cost. */
const node = (at: number) =>
  JSON.stringify({
    '@id': `http://e/${at}`,
    'http://e/text': `é"\\ ]},{ ${at}`,
    'http://e/own': { 'http://e/n': at },
    'http://e/shared': { '@id': at % 89 === 0 ? hexLabel : '_:x' },
    '@index': 'x'.repeat(100_000),
  });
const nodes = Array.from({ length: count }, (_, at) => node(at));
const list = `[\n${nodes.join(',\n')}\n]`;

async function read(document: string | Buffer, memoryLimit?: string): Promise<string[]> {
  const path = scratch({ 'a.jsonld': document });
  await pipe(['@read', path('a.jsonld'), '@write', path('out.nq')], { memoryLimit });
  return readFileSync(path('out.nq'), 'utf8').trimEnd().split('\n').sort();
}

test('text that looks like a label or a triple term stays text, and a text direction is refused', async () => {
  const text = ' _:a <<( "\t\u0001\u007f\u{10ffff}\\ _:b';
  const document = (value: unknown) => JSON.stringify({ '@id': 'http://e/s', 'http://e/p': value });
  const [line] = await read(document(text));
  expect(line).toBe(`<http://e/s> <http://e/p> "${escapeLiteral(text)}" .`);
  const directed = await read(document({ '@value': 'a', '@language': 'ar', '@direction': 'rtl' })).catch(String);
  expect(directed).toContain('RDF 1.2');
});

describe('a large JSON-LD document', async () => {
  // Another key at the top keeps a document in one piece.
  const whole = await read(`{ ${context}, "@id": "http://e/g", "@index": "", "@graph": ${list} }`);
  const inDefault = whole.map((line) => line.replace(' <http://e/g> .', ' .'));

  test.each([
    ['an array', list, inDefault],
    ['a @graph', `{ ${context}, "@graph": ${list} }`, inDefault],
    [
      'a @graph before its name and context',
      `{ "@graph"\n: ${list}, "@id": "e:g", "@context": { "e": "http://e/" } }`,
      whole,
    ],
  ])('is read in pieces that say the same: %s', async (_, document, expected) => {
    const path = scratch({ 'a.jsonld': document });
    const [file] = await locateRdf(path('a.jsonld'), { workDir: path() });
    const sizes: number[] = [];
    for await (const { bytes } of jsonLdPieces(file)) sizes.push(bytes.length);
    expect(Math.max(...sizes)).toBeLessThan(document.length / 2);
    expect(expected).toHaveLength(count * 4);
    expect(await read(gzipSync(document, { level: 1 }))).toEqual(expected);
  });

  test('with keys beside its @graph is one graph, and says them once', async () => {
    const lines = await read(`{ ${context}, "title": "t", "@graph": ${list} }`);
    expect(lines).toHaveLength(count * 4 + 1);
    expect(new Set(lines.filter((line) => line.includes('/text>')).map((line) => line.split(' ').at(-2))).size).toBe(1);
  });

  test.each([
    ['in a late node', list.replace(node(80), '{ "a" 1 }'), 82],
    ['after the list', `{ "@graph": ${list},\n oops }`, count + 3],
    ['of a last comma', list.replace(/\n]$/, ',]'), count + 1],
    ['of a file cut short', list.slice(0, -2), count + 1],
  ])('has a fault %s told at its line', async (_, document, line) => {
    await expect(read(document)).rejects.toMatchObject({ code: 'rdf-syntax', place: { line } });
  });

  test('is refused where one node would pass the memory limit', async () => {
    const document = `{ ${context}, "@id": "http://e/s", "p": [${'1,'.repeat(700_000)}1] }`;
    await expect(read(document, '128MB')).rejects.toMatchObject({ code: 'too-large' });
    await expect(read(`[\n${document}]`, '128MB')).rejects.toMatchObject({ code: 'too-large' });
  });

  test('is refused without being read to its end', async () => {
    async function* endless() {
      yield Buffer.from('{ "p": [');
      for (;;) yield Buffer.from('1,'.repeat(10_000));
    }
    await expect(outlineJsonLd(endless(), 'a.jsonld', 128e6)).rejects.toThrow('over 300 MB');
  });
});
