import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { importVirtualGraph, readPrefixes } from '../../src/index.js';
import { importToText } from '../support/fixtures.js';
import { sortedLines } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';

const numbers =
  'MAPPING <urn:m> FROM CSV TO { ?s :n ?n } WHERE { BIND(template("urn:x:{id}") AS ?s) BIND(xsd:integer(?v) AS ?n) }';
const files = (more = {}) =>
  scratch({ 'm.sms': numbers, 'a.csv': 'id,v\n1,5\n2,=bad()\n', 'b.csv': 'id,v\n3,x\n4,7\n', ...more });
const graphIn = (path) => [path('m.sms'), path('*.csv')];

describe('data errors', () => {
  test('skipped values are counted and saved, each with its file and row', async () => {
    const path = files();
    const { result } = await importToText(graphIn(path), { onError: 'skip' });
    expect(result).toMatchObject({ rows: 4, triples: 2, skipped: 2, runs: [{ mapping: 'urn:m', skipped: 2 }] });
    expect(sortedLines(readFileSync(result.rejects, 'utf8')).map((line) => JSON.parse(line))).toMatchObject([
      { file: path('a.csv'), row: 2, column: 'v', value: '=bad()', subject: '<urn:x:2>' },
      { file: path('b.csv'), row: 1, column: 'v', value: 'x' },
    ]);
  });

  test('a CSV of rejects holds no formula', async () => {
    const rejects = scratch()('rejects.csv');
    await importToText(graphIn(files()), { onError: 'skip', rejects });
    expect(readFileSync(rejects, 'utf8')).toContain(`"'=bad()"`);
  });

  test('--max-errors allows that many and no more', async () => {
    expect((await importToText(graphIn(files()), { maxErrors: 2 })).result.skipped).toBe(2);
    await expect(importToText(graphIn(files()), { maxErrors: 1 })).rejects.toThrow('more than 1 data errors');
  });

  test('rejects never overwrite an input', async () => {
    const path = files();
    await expect(importToText(graphIn(path), { onError: 'skip', rejects: path('a.csv') })).rejects.toThrow('overwrite');
    expect(readFileSync(path('a.csv'), 'utf8')).toContain('1,5');
  });

  test('a failed replace leaves the file as it was', async () => {
    const path = files({ 'out.nt': 'old' });
    await expect(importVirtualGraph(path('out.nt'), graphIn(path), { removeAll: true })).rejects.toMatchObject({
      code: 'data-error',
    });
    expect(readFileSync(path('out.nt'), 'utf8')).toBe('old');
  });
});

describe('--skolemize', () => {
  const text = 'MAPPING FROM CSV TO { [] :v ?v } WHERE {}';
  const subjects = async (path, options = {}) => {
    const imported = await importToText({ mapping: { text }, inputs: [path] }, { skolemize: true, ...options });
    return sortedLines(imported.text).map((line) => line.split(' ')[0]);
  };

  test('gives each row an IRI, the same in every job', async () => {
    const path = scratch({ 'in.csv': 'v\na\na\n' })('in.csv');
    const first = await subjects(path, { base: 'http://example.com/data/' });
    expect(new Set(first).size).toBe(2);
    expect(first[0]).toMatch(/^<http:\/\/example.com\/.well-known\/genid\//);
    expect(await subjects(path, { base: 'http://example.com/data/' })).toEqual(first);
  });

  test('never gives the IRI of one record to another that takes its place', async () => {
    const path = scratch({ 'in.csv': 'v\nmonday\n' })('in.csv');
    const monday = await subjects(path);
    writeFileSync(path, 'v\ntuesday\n');
    expect(await subjects(path)).not.toEqual(monday);
  });
});

test('--limit reads the first rows, and cannot replace the graph of a store', async () => {
  const path = files();
  expect((await importToText(graphIn(path), { limit: 1 })).result).toMatchObject({ rows: 1, triples: 1 });
  await expect(importVirtualGraph('local', graphIn(path), { limit: 1, removeAll: true })).rejects.toMatchObject({
    code: 'limit-replace',
  });
});

test('a graph name that is no IRI is refused', async () => {
  for (const namedGraph of ['people', 'urn:a> <urn:b']) {
    await expect(importToText(graphIn(files()), { namedGraph })).rejects.toThrow(/cannot name a graph|not a valid IRI/);
  }
});

test('prefixes come from a file', async () => {
  const path = files({ 'p.ttl': '@prefix : <urn:own:> .\nPREFIX ex: <urn:ex:>\n', 'bad.ttl': '\nex: <urn:ex:>' });
  const { text } = await importToText(graphIn(path), { limit: 1, prefixes: await readPrefixes(path('p.ttl')) });
  expect(text).toContain('<urn:own:n>');
  await expect(readPrefixes(path('bad.ttl'))).rejects.toMatchObject({ code: 'bad-prefixes', place: { line: 2 } });
});

test('an abort cancels the job, and nothing is written', async () => {
  const [path, cancel] = [files(), new AbortController()];
  const onEvent = (event) => event.phase === 'converting' && cancel.abort();
  const job = importVirtualGraph(path('out.nt'), graphIn(path), { onError: 'skip', signal: cancel.signal, onEvent });
  await expect(job).rejects.toMatchObject({ code: 'cancelled' });
  expect(existsSync(path('out.nt'))).toBe(false);
});

test('RDF files need no mapping, and --pipe applies to them and to mapped rows', async () => {
  const path = files({ 'in.ttl': '<urn:a> <urn:p> "{x}", 2 .\n<urn:a> <urn:q> 3 .' });
  expect((await importToText([path('in.ttl')], { namedGraph: 'urn:g' })).result.triples).toBe(3);
  expect((await importToText([path('in.ttl')], { pipe: "@transform '+p <urn:q>'" })).result.triples).toBe(1);
  const { text } = await importToText(graphIn(path), { onError: 'skip', pipe: "@filter '?o > 5'" });
  expect(sortedLines(text)).toEqual([expect.stringContaining('"7"')]);
});
