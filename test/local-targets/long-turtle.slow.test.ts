import { hash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importVirtualGraph, pipe } from '../../src/index.js';
import { scratch } from '../support/scratch.js';

const mapping = `PREFIX ex: <http://e/>
  MAPPING <urn:m> FROM CSV {} TO { ?s a ex:Doc ; ex:body ?body } WHERE { BIND(template("http://e/d{id}") AS ?s) }`;
const csv = (sizes: number[]) =>
  `id,body\n${sizes.map((size, at) => `${at},${randomBytes(size / 2).toString('hex')}\n`).join('')}`;
const lineDigests = (file: string) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .map((line) => hash('sha1', line))
    .sort();

test.each([
  ['out.ttl', Array(400).fill(1e6), '512MB', undefined],
  ['out.ttl', Array(15_000).fill(7000), '128MB', undefined],
  ['out.trig.gz', [10, 1e5, 0, 1e5, 10], '128MB', 'http://e/g'],
  ['out.ttl.zst', [10, 1e5, 0, 1e5, 10], '128MB', undefined],
])('long values are written to %s within the memory limit', async (name, sizes, memoryLimit, namedGraph) => {
  const path = scratch({ 'm.sms': mapping, 'a.csv': csv(sizes) });
  const files = [path('m.sms'), path('a.csv')];
  const { triples } = await importVirtualGraph(path('plain.nq'), files, { namedGraph });
  await importVirtualGraph(path(name), files, { namedGraph, memoryLimit });
  const again = await pipe(['@read', path(name), '@write', path(`again-${name}`)], { memoryLimit: '512MB' });
  await pipe(['@read', path(`again-${name}`), '@write', path('back.nq')]);
  expect(again.triples).toBe(triples);
  expect(lineDigests(path('back.nq'))).toEqual(lineDigests(path('plain.nq')));
});
