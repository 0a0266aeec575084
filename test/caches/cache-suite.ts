import { readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { addTarget, cacheStatus, dropCache, importVirtualGraph } from '../../src/index.js';
import { ids, pets, twoMappings } from '../stores/shrink-suite.js';
import { sortedLines } from '../support/graphs.js';
import { cachedGraph, peopleCsv, peopleMapping } from './cached-graph.js';

/** What holds for a cache in any target. `store` gives undefined for an embedded one. */
export function testCaches(store: () => unknown) {
  const partly = (sent: number) => (store() ? { mode: 'delta', sent } : { mode: 'replace' });

  it('fills a cache, follows changes, sends nothing for none, and drops it', async () => {
    const cached = await cachedGraph(store());
    expect(await cached.create()).toMatchObject({ mode: 'replace', triples: 10, added: 10, removed: 0 });
    cached.write(peopleCsv(10, { 1: 'Zoë \\u0041', 2: undefined, 10: 'x', 11: 'y' }));
    expect(await cached.refresh()).toMatchObject({ ...partly(5), triples: 11, added: 3, removed: 2 });
    await cached.expectFresh();
    expect(await cached.refresh()).toMatchObject({ mode: 'unchanged', added: 0, removed: 0, sent: 0 });
    expect(await cached.refresh({ full: true })).toMatchObject({ mode: 'replace', added: 0, sent: 11 });
    expect(readdirSync(cached.path(`home/caches/${cached.cache.slice(8)}`))).toHaveLength(2);
    await dropCache(cached.cache, cached.options);
    expect([await cached.read(), await cacheStatus([], cached.options)]).toEqual(['', []]);
  });

  it.each([
    ['lost a triple', 'DELETE DATA { GRAPH <CACHE> { <urn:p:7> <urn:ex:name> "n7" } }'],
    ['gained a triple', 'INSERT DATA { GRAPH <CACHE> { <urn:p:7> <urn:ex:name> "other" } }'],
  ])('replaces a graph that %s, whether or not the source changed', async (_, tampering) => {
    const cached = await cachedGraph(store());
    await cached.create();
    for (const csv of [peopleCsv(10), peopleCsv(11)]) {
      await cached.update(tampering.replace('CACHE', cached.cache));
      cached.write(csv);
      expect(await cached.refresh()).toMatchObject({
        mode: 'replace',
        reason: expect.stringContaining('no longer holds'),
      });
    }
    await cached.expectFresh();
  });

  it('replaces a graph that another job wrote, though its size is the same', async () => {
    const cached = await cachedGraph(store(), { 'other.csv': peopleCsv(10, { 3: 'other' }) });
    await cached.create();
    const files = [cached.path('people.sms'), cached.path('other.csv')];
    await importVirtualGraph('kg', files, { ...cached.options, namedGraph: cached.cache, removeAll: true });
    expect(await cached.refresh()).toMatchObject({ reason: expect.stringContaining('no longer holds') });
    await cached.expectFresh();
  });

  it('keeps a value when another spelling of it is removed', async () => {
    const mapping = peopleMapping('?s :n "?name"^^xsd:integer');
    const rows = `id,name\n${[1, 2, 3, 4, 5].map((id) => `${id},${id}\n`).join('')}`;
    const cached = await cachedGraph(store(), { 'people.sms': mapping, 'people.csv': `${rows}1,01\n` });
    await cached.create();
    expect(await cached.refresh()).toMatchObject({ mode: 'unchanged' });
    cached.write(rows);
    expect(await cached.refresh()).toMatchObject({ ...partly(2), added: 0, removed: 1 });
    expect(sortedLines(await cached.read())).toHaveLength(5);
    await cached.expectFresh();
  });

  it('removes a decimal however it is spelt, and whichever way it arrived', async () => {
    const spellings = ['7', '1.50', '2.000', '100', '0.10', '-3', '10.05'];
    const csv = (rows: string[]) =>
      `id,name\n${[...Array(9).fill('0.5'), ...rows].map((n, id) => `${id},${n}\n`).join('')}`;
    const mapping = peopleMapping('?s :n "?name"^^xsd:decimal');
    // A batch size has the first load staged, which stores each value as the store reads it.
    for (const batchBytes of [undefined, 4000]) {
      const cached = await cachedGraph(store(), { 'people.sms': mapping, 'people.csv': csv(spellings) });
      const register = (more: object) =>
        store() && addTarget('kg', store().url, { ...store().connection, ...cached.options, overwrite: true, ...more });
      await register({ batchBytes });
      await cached.create();
      await register({});
      cached.write(csv([]));
      expect(await cached.refresh()).toMatchObject({ ...partly(7), removed: 7 });
      expect(sortedLines(await cached.read())).toHaveLength(9);
    }
  });

  it('sends a difference beside blank nodes, and replaces the graph when they change', async () => {
    const mapping = peopleMapping('?s :name ?name . ?s :home [ :city ?city ]');
    const csv = (name, city) => `id,name,city\n1,${name},Oslo\n2,Bo,${city}\n3,Cy,Rome\n`;
    const cached = await cachedGraph(store(), { 'people.sms': mapping, 'people.csv': csv('Al', 'Bern') });
    await cached.create();
    cached.write(csv('Ann', 'Bern'));
    expect(await cached.refresh()).toMatchObject({ ...partly(2), added: 1, removed: 1 });
    cached.write(csv('Ann', 'Graz'));
    expect(await cached.refresh()).toMatchObject({ mode: 'replace', reason: 'quads with blank nodes changed' });
    await cached.expectFresh();
  });

  it('follows a changed mapping, and replaces the graph when most of it changes', async () => {
    const cached = await cachedGraph(store());
    await cached.create();
    for (const [triples, expected] of [
      ['?s :name ?name . <urn:all> a :Group', { ...partly(1), added: 1 }],
      ['?s :label ?name', { mode: 'replace', reason: 'most of the graph changed', added: 10, removed: 11 }],
    ]) {
      writeFileSync(cached.path('people.sms'), peopleMapping(triples));
      await cached.register();
      expect(await cached.refresh()).toMatchObject(expected);
    }
    await cached.expectFresh();
  });

  it('refuses to shrink to under half, shows the error, and then goes on', async () => {
    const cached = await cachedGraph(store());
    await cached.create();
    cached.write(peopleCsv(4));
    await expect(cached.refresh()).rejects.toMatchObject({ code: 'shrink' });
    expect(sortedLines(await cached.read())).toHaveLength(10);
    const status = async () => (await cacheStatus([cached.cache], cached.options))[0];
    expect(await status()).toMatchObject({
      last: { triples: 10 },
      lastError: expect.stringContaining('--allow-shrink'),
    });
    cached.write(peopleCsv(10));
    expect(await cached.refresh()).toMatchObject({ mode: 'unchanged', sent: 0 });
    cached.write(peopleCsv(0));
    expect(await cached.refresh({ allowShrink: true })).toMatchObject({ triples: 0, removed: 10 });
    expect(await cached.refresh()).toMatchObject({ mode: 'unchanged' });
    expect([await cached.read(), (await status()).lastError]).toEqual(['', undefined]);
  });

  it('refuses a mapping that has run dry, also in a difference or a full refresh', async () => {
    const cached = await cachedGraph(store(), { 'm.ttl': twoMappings(), 'pets.csv': ids(2) }, ['m.ttl']);
    await cached.create();
    writeFileSync(cached.path('pets.csv'), ids(0));
    for (const full of [false, true]) await expect(cached.refresh({ full })).rejects.toThrow(`${pets} gave 2 rows`);
    expect(sortedLines(await cached.read())).toHaveLength(12);
    expect(await cached.refresh({ allowShrink: true })).toMatchObject({ triples: 10, removed: 2 });
    expect(await cached.refresh()).toMatchObject({ mode: 'unchanged' });
  });

  it('judges a whole replace by what the target holds, and claims no figure from the last snapshot', async () => {
    const cached = await cachedGraph(store());
    await cached.create();
    const theirs = Array.from({ length: 11 }, (_, at) => `<urn:s> <urn:p> <urn:o${at}>`);
    await cached.update(`INSERT DATA { GRAPH <${cached.cache}> { ${theirs.join(' . ')} } }`);
    await expect(cached.refresh()).rejects.toThrow('from 21 triples to 10');
    expect(await cached.refresh({ allowShrink: true })).toMatchObject({ held: 21, removed: store() ? null : 11 });
  });

  it('replaces the graph when the last snapshot is damaged', async () => {
    const cached = await cachedGraph(store());
    const { job } = await cached.create();
    truncateSync(cached.path(`home/caches/${cached.cache.slice(8)}/${job}/quads/part-0.parquet`), 20);
    cached.write(peopleCsv(11));
    expect(await cached.refresh()).toMatchObject({ mode: 'replace', triples: 11 });
    await cached.expectFresh();
  });

  it('judges the source of a script that rebuilds the cache', async () => {
    const cached = await cachedGraph(store());
    await cached.create({ refreshScript: `COPY <virtual://People> TO <${cached.cache}>` });
    cached.write(peopleCsv(4));
    await expect(cached.refresh()).rejects.toThrow('<virtual://People> from 10 triples to 4');
    expect(sortedLines(await cached.read())).toHaveLength(10);
    expect(await cached.refresh({ allowShrink: true })).toMatchObject({ triples: 4, held: 10, removed: null });
    expect(await cached.refresh()).toMatchObject({ triples: 4 });
  });

  it('runs a script that reads the virtual graph in place of the refresh', async () => {
    const cached = await cachedGraph(store());
    const refreshScript = `# Only ever adds <virtual://Nothing>.
      INSERT { GRAPH <${cached.cache}> { ?s rdfs:label ?o } } WHERE { GRAPH <virtual://People> { ?s ?p ?o } FILTER (?o = "new") }`;
    await cached.create({ refreshScript });
    cached.write(peopleCsv(9, { 20: 'new' }));
    expect(await cached.refresh()).toMatchObject({ mode: 'script', triples: 11, added: 1, removed: 0 });
    expect(await cached.read()).toMatch(/<urn:p:20>\s+<http:\/\/www.w3.org\/2000\/01\/rdf-schema#label>\s+"new"/);
    expect(await cached.read(`${cached.cache}/source/People`)).toBe('');
    await cached.refresh({ full: true });
    await cached.expectFresh();
  });
}
