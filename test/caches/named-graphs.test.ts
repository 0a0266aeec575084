import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { addVirtualGraph, cacheStatus, dropCache } from '../../src/index.js';
import { sortedLines } from '../support/graphs.js';
import { cachedGraph, peopleMapping } from './cached-graph.js';

const restricted = peopleMapping('?s a :Person . GRAPH :restricted { ?s :name ?name }');
const byData = peopleMapping('GRAPH ?s { ?s :name ?name }');
const rml = `@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix rml: <http://semweb.mmlab.be/ns/rml#> .
  <urn:people> rml:logicalSource [ rml:source "people.csv" ; rml:referenceFormulation <http://semweb.mmlab.be/ns/ql#CSV> ] ;
    rr:subjectMap [ rr:template "urn:p:{id}" ; rr:class <urn:ex:Person> ; rr:graph <urn:ex:restricted> ] .`;
const nQuads = '<urn:a> <urn:p> "open" .\n<urn:a> <urn:p> "secret" <urn:ex:restricted> .\n';

const refusal = (graphs: string) => ({ code: 'named-graph-in-cache', message: expect.stringContaining(graphs) });

it.each([
  ['a mapping', { 'people.sms': restricted }, undefined, '<urn:ex:restricted>.'],
  ['the data', { 'people.sms': byData }, undefined, '<urn:p:0> and 9 more'],
  ['a graph map', { 'people.ttl': rml }, ['people.ttl'], '<urn:ex:restricted>.'],
  ['N-Quads', { 'people.nq': nQuads }, ['people.nq'], '<urn:ex:restricted>.'],
])('refuses a graph that is named by %s, and keeps nothing', async (_, files, graph, named) => {
  const cached = await cachedGraph(undefined, files, graph);
  await expect(cached.create()).rejects.toMatchObject(refusal(named));
  expect([await cached.read(), await cacheStatus([], cached.options)]).toEqual(['', []]);
});

it.each([
  ['+c', 10],
  ['=c', 20],
])('leaves out or merges named graphs where its pipe says %s', async (rule, triples) => {
  const cached = await cachedGraph(undefined, { 'people.sms': restricted });
  await cached.create({ pipe: `@transform '${rule} <${cached.cache}>'` });
  const lines = sortedLines(await cached.read());
  expect([lines.length, lines.filter((line) => line.includes('Person')).length]).toEqual([triples, 10]);
});

it('refuses a refresh once the mapping names a graph, and can still be dropped', async () => {
  const cached = await cachedGraph();
  await cached.create();
  const before = await cached.read();
  writeFileSync(cached.path('people.sms'), restricted);
  await cached.register();
  for (const full of [false, true]) await expect(cached.refresh({ full })).rejects.toMatchObject(refusal('restricted'));
  expect(await cached.read()).toBe(before);
  await dropCache(cached.cache, cached.options);
  expect(await cached.read()).toBe('');
});

it('refuses a script that reads named graphs, before it writes any graph', async () => {
  const cached = await cachedGraph(undefined, { 'staff.sms': restricted });
  await addVirtualGraph(['staff.sms', 'people.csv'].map(cached.path), { ...cached.options, name: 'Staff' });
  const adding = (name: string) => `ADD <virtual://${name}> TO <${cached.cache}>`;
  await cached.create({ refreshScript: `${adding('People')} ; ${adding('Staff')}` });
  const before = await cached.read();
  const phases: string[] = [];
  await expect(cached.refresh({ onEvent: ({ phase }) => phases.push(phase) })).rejects.toMatchObject(
    refusal('virtual://Staff puts triples in the graph <urn:ex:restricted>'),
  );
  expect(phases).not.toContain('writing');
  expect(await cached.read()).toBe(before);
});
