import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { exportTarget, pipe, query } from '../../src/index.js';
import { fuseki } from '../services/fuseki.js';
import { oxigraph } from '../services/oxigraph.js';
import { rdf4j } from '../services/rdf4j.js';
import { available } from '../services/service.js';
import { runCli } from '../support/cli.js';
import { expectSameGraph, sortedLines } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';

const label = '<http://www.w3.org/2000/01/rdf-schema#label>';
const data = [
  `<http://e/a> ${label} "é \\"1\\"" .`,
  `_:b ${label} "two"@en <http://e/g> .`,
  '<http://e/a> <http://e/p> _:b <http://e/g> .',
];

test('the commands pipe, query and export, from standard input to standard output', async () => {
  const path = scratch({ 'q.rq': '\uFEFF# labels\r\nSELECT ?o { ?s rdfs:label ?o }' });
  const piped = await runCli(
    ['pipe', '@read', '-', '@transform', '-p', '<http://e/p>', '@upload', 'local', '@write', '-', '--json'],
    { input: data.join('\n') },
  );
  expect([sortedLines(piped.stdout), JSON.parse(piped.stderr).triples]).toEqual([data.slice(0, 2), 4]);
  expect((await runCli(['query', 'local', path('q.rq'), '-f', 'csv'])).stdout).toBe('o\r\n"é ""1"""\r\n');
  expect((await runCli(['export', 'local', '-g', 'default', '-'])).stdout).toBe(`${data[0]}\n`);
  expect(await runCli(['export', 'local', path('all.nt')])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('-g IRI'),
  });
  expect((await runCli(['pipe', '@read', 'a.nt', '@smosh'])).status).toBe(2);
});

for (const [name, service] of Object.entries({ oxigraph, fuseki, rdf4j })) {
  describe.runIf(await available(service))(name, () => {
    const path = scratch({ 'data.nq': data.join('\n') });
    let store: Awaited<ReturnType<typeof service.start>>;
    beforeAll(async () => {
      store = await service.start();
      await pipe(['@read', path('data.nq'), '@upload', store.url], store.connection);
    });
    afterAll(() => store?.stop());

    test('an export gives back what was uploaded, and none of our bookkeeping', async () => {
      await exportTarget(store.url, path('all.trig'), store.connection);
      expectSameGraph(readFileSync(path('all.trig'), 'utf8'), data.join('\n'));
    });

    test('a query is passed on, with the default prefixes', async () => {
      const result = await query(store.url, 'SELECT ?o { GRAPH <http://e/g> { ?s rdfs:label ?o } }', store.connection);
      expect(result).toMatchObject({ variables: ['o'], rows: [{ o: { value: 'two', 'xml:lang': 'en' } }] });
    });

    test('@download reads a graph and a CONSTRUCT, and refuses a SELECT', async () => {
      const construct = 'CONSTRUCT WHERE { <http://e/a> rdfs:label ?o }';
      await pipe(
        [
          '@download',
          '-g',
          'http://e/g',
          store.url,
          '@download',
          '-q',
          construct,
          store.url,
          '@write',
          path('down.nt'),
        ],
        store.connection,
      );
      expectSameGraph(readFileSync(path('down.nt'), 'utf8'), data.join('\n').replaceAll('<http://e/g>', ''));
      await expect(
        pipe(['@download', '-q', 'SELECT * {}', store.url, '@write', path('no.nt')], store.connection),
      ).rejects.toMatchObject({ code: 'not-rdf' });
    });
  });
}
