import { expect, it } from 'vitest';
import { importVirtualGraph, testTarget } from '../../src/index.js';
import { resolveTarget } from '../../src/writeback/resolve-target.js';
import { update } from '../../src/writeback/store/sparql.js';
import { StoreClient } from '../../src/writeback/store/store-client.js';
import { readGraph } from '../services/store.js';
import { expectSameGraph, sortedLines } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';
import { ownershipSuite } from './ownership-suite.js';
import { contents, ex, importPeople, leftovers, newGraph } from './people.js';
import { shrinkSuite } from './shrink-suite.js';

export interface Traits {
  readonly kind: string;
  /** What the connection needs besides the store's login. */
  readonly options?: object;
  readonly noDefaultGraph?: boolean;
  readonly oneGraphPerRequest?: boolean;
}

const csvImport = (store, template: string, binds: string, csv: string, options: object) => {
  const path = scratch({
    'm.sms': `PREFIX : <${ex}> MAPPING FROM CSV TO { ${template} } WHERE { ${binds} }`,
    'data.csv': csv,
  });
  return importVirtualGraph(store.url, [path('m.sms'), path('data.csv')], { ...store.connection, ...options });
};

/** What every kind of store has to do. `running` gives the store once it has started. */
export function storeSuite(running, { kind, options, noDefaultGraph, oneGraphPerRequest }: Traits) {
  const store = () => ({ ...running(), connection: { ...running().connection, ...options } });

  it('finds the kind and the right to write', async () => {
    expect(await testTarget(store().url, store().connection)).toMatch(`The ${kind} store`);
  });

  // Fuseki, which also serves as the generic store, refuses a parameter that it does not know.
  it.skipIf(kind === 'fuseki' || kind === 'generic')(
    "keeps the query of the store's URL behind every path",
    async () => {
      const [namedGraph, withQuery] = [newGraph(), { ...store(), url: `${store().url}?tenant=a` }];
      await importPeople(withQuery, {}, { namedGraph });
      const quads = await importPeople(withQuery, { version: 'v2' }, { namedGraph, removeAll: true });
      expectSameGraph(await contents(store(), namedGraph), quads);
    },
  );

  // With a batch size, no graph is sent in one request.
  for (const [way, batchBytes] of [
    ['as it likes', undefined],
    ['in batches', 4000],
  ] as const) {
    const load = (spec, more) => importPeople(store(), spec, { batchBytes, ...more });

    it(`adds, then replaces, and leaves other graphs alone, ${way}`, async () => {
      const [namedGraph, other] = [newGraph(), newGraph()];
      const bystander = await load({}, { namedGraph: other });
      const first = await load({ rows: 60 }, { namedGraph });
      expectSameGraph(await contents(store(), namedGraph), first);
      const second = await load({ rows: 40, version: 'v2' }, { namedGraph });
      expectSameGraph(await contents(store(), namedGraph), first + second);
      const third = await load({ rows: 50, version: 'v3' }, { namedGraph, removeAll: true, allowShrink: true });
      expectSameGraph(await contents(store(), namedGraph, other), third + bystander);
      expect(await leftovers(store())).toEqual([]);
    });

    it(`keeps each blank node whole in a graph of many batches, ${way}`, async () => {
      const namedGraph = newGraph();
      const first = await load({ rows: 120, blank: true }, { namedGraph });
      expectSameGraph(await contents(store(), namedGraph), first);
      // The same labels in another job are other nodes.
      const second = await load({ rows: 120, blank: true, version: 'v2' }, { namedGraph });
      expectSameGraph(await contents(store(), namedGraph), first + second);
      const third = await load(
        { rows: 90, blank: true, version: 'v3' },
        { namedGraph, removeAll: true, allowShrink: true },
      );
      expectSameGraph(await contents(store(), namedGraph), third);
    });

    it(`replaces the graphs that the data names, and no one else's, ${way}`, async () => {
      const [a, b, c, foreign, namedGraph] = Array.from({ length: 5 }, newGraph);
      const replace = (version: string, graphs: string[]) =>
        load({ rows: 30, version, graphs }, { namedGraph, removeAll: true });
      const theirs = await load({}, { namedGraph: foreign });
      const first = await replace('v1', [a, b]);
      expectSameGraph(await contents(store(), a, b, c), first);
      const second = await replace('v1', [b, c]);
      expectSameGraph(await contents(store(), a, b, c), second);
      await expect(replace('v1', [c, foreign])).rejects.toMatchObject({ code: 'foreign-graph', message: /unchanged/ });
      expectSameGraph(await contents(store(), a, b, c, foreign), second + theirs);
      expect(await leftovers(store())).toEqual([]);
    });

    it(`${noDefaultGraph ? 'refuses' : 'adds to and replaces'} the default graph, ${way}`, async () => {
      const other = newGraph();
      const bystander = await load({}, { namedGraph: other });
      if (noDefaultGraph) {
        for (const removeAll of [true, false]) {
          await expect(load({}, { removeAll })).rejects.toMatchObject({ code: 'no-default-graph' });
        }
      } else {
        const first = await load({ rows: 40 }, { removeAll: true, allowShrink: true });
        const second = await load({ version: 'v2' }, {});
        expectSameGraph(await readGraph(store()), first + second);
        const third = await load({ rows: 2, version: 'v3', blank: true }, { removeAll: true, allowShrink: true });
        expectSameGraph(await readGraph(store()), third);
      }
      expectSameGraph(await contents(store(), other), bystander);
    });
  }

  it('refuses to replace a graph by nothing, unless it may shrink', async () => {
    const options = { namedGraph: newGraph(), removeAll: true };
    const before = await importPeople(store(), {}, options);
    await expect(importPeople(store(), { rows: 0 }, options)).rejects.toMatchObject({ code: 'empty-replace' });
    await importPeople(store(), { rows: 0 }, { namedGraph: options.namedGraph });
    expectSameGraph(await contents(store(), options.namedGraph), before);
    await importPeople(store(), { rows: 0 }, { ...options, allowShrink: true });
    expect(await contents(store(), options.namedGraph)).toBe('');
  });

  ownershipSuite(
    async () => ({
      db: store().url,
      options: store().connection,
      read: async (graphs) => sortedLines(await contents(store(), ...graphs)),
      async age() {
        const mark = (value: string) => `GRAPH <urn:quadrille:bookkeeping> { ?g <urn:quadrille:1:owner> ${value} }`;
        const where = `${mark('?mark')} FILTER (CONTAINS(?mark, ".")) BIND (STRBEFORE(?mark, ".") AS ?key)`;
        const client = new StoreClient(await resolveTarget(store().url, store().connection));
        await update(client, [`DELETE { ${mark('?mark')} } INSERT { ${mark('?key')} } WHERE { ${where} }`]);
      },
    }),
    { isShared: true, ages: true },
  );

  shrinkSuite(async () => ({
    db: store().url,
    options: store().connection,
    read: async (graphs) => sortedLines(await contents(store(), ...graphs)),
  }));

  it('keeps text of any script, and text that looks like syntax', async () => {
    const namedGraph = `${newGraph()}/Zürich?a=1&b=%20#東京`;
    const texts = ['Zürich', '東京', 'שלום', '😀 𝔘', 'a"b\\c\nd\te\r.', '\\u0022 } ; DROP ALL #', "'''", 'a\u2028b'];
    const csv = `id,text\n${texts.map((text, id) => `é${id},"${text.replaceAll('"', '""')}"\n`).join('')}`;
    const expected = texts.map((text, id) => `<${ex}é${id}> <${ex}text> ${JSON.stringify(text)} <${namedGraph}> .\n`);
    for (const removeAll of [false, true]) {
      await csvImport(
        store(),
        '?s :text ?text',
        `BIND(template("${ex}{id}") AS ?s)`,
        `${csv}${removeAll ? '' : 'old,old\n'}`,
        { namedGraph, removeAll },
      );
    }
    expectSameGraph(await contents(store(), namedGraph), expected.join(''));
  });

  it('keeps IRIs that a parser might resolve', async () => {
    const options = { namedGraph: newGraph(), removeAll: true };
    for (const iri of [
      'http://example.com/a',
      'HTTP://Example.COM:80/%7e%41',
      `${ex}a/../b/.`,
      'file:x',
      'urn:a:b',
      `${ex}a.`,
      `${ex}-1`,
      ex,
    ]) {
      await csvImport(store(), ':s :p ?o', 'BIND(IRI(?iri) AS ?o)', `iri\n${iri}\n`, options);
      expect(await contents(store(), options.namedGraph)).toBe(
        `<${ex}s> <${ex}p> <${iri}> <${options.namedGraph}> .\n`,
      );
    }
  });

  it('leaves no old value behind in a replace, however it was spelt', async () => {
    const decimals = ['7', '0', '100', '-3', '1.50', '2.000', '0.10', '12345678901234567890.10'];
    const csv = `id,n\n${decimals.map((n, id) => `${id},${n}\n`).join('')}`;
    for (const namedGraph of noDefaultGraph ? [newGraph()] : [newGraph(), undefined]) {
      for (const batchBytes of [undefined, 4000]) {
        const load = (rows: string, more: object) =>
          csvImport(store(), '?s :n "?n"^^xsd:decimal', `BIND(template("${ex}{id}") AS ?s)`, rows, {
            namedGraph,
            ...more,
          });
        await load(csv, {});
        await load('id,n\nnew,9.5\n', { removeAll: true, allowShrink: true, batchBytes });
        expect((namedGraph ? await contents(store(), namedGraph) : await readGraph(store())).trim()).toMatch(
          /^<\S+new> .*$/,
        );
      }
    }
  });

  it('accepts a count that the merging of equal values explains', async () => {
    const namedGraph = newGraph();
    const csv = 'n,t\n1,2024-01-01T00:00:00Z\n01,2024-01-01T00:00:00+00:00\n2,2024-01-01T01:00:00+01:00\n';
    for (const removeAll of [false, true]) {
      await csvImport(store(), ':s :n "?n"^^xsd:integer ; :t "?t"^^xsd:dateTime', '', csv, { namedGraph, removeAll });
    }
    expect(await contents(store(), namedGraph)).toMatch('"2"');
  });

  it(`${oneGraphPerRequest ? 'asks to skolemize' : 'keeps'} a blank node that is in two graphs`, async () => {
    const graphs = [newGraph(), newGraph()];
    const spec = { rows: 2, blank: true, graphs };
    const options = { namedGraph: newGraph(), batchBytes: 4000 };
    if (oneGraphPerRequest) {
      await expect(importPeople(store(), spec, options)).rejects.toMatchObject({
        hint: /--skolemize/,
        code: 'needs-skolemize',
      });
      expect(await contents(store(), ...graphs)).toBe('');
      await importPeople(store(), spec, { ...options, skolemize: true });
      expect((await contents(store(), ...graphs)).match(/\n/g)).toHaveLength(8);
    } else {
      const expected = await importPeople(store(), spec, options);
      expectSameGraph(await contents(store(), ...graphs), expected);
    }
  });

  it('writes 120 graphs in one job', async () => {
    const graphs = Array.from({ length: 120 }, newGraph);
    const options = { namedGraph: newGraph(), removeAll: true };
    await importPeople(store(), { rows: 240, graphs }, options);
    const expected = await importPeople(store(), { rows: 120, graphs }, options);
    const some = [graphs[0], graphs[101], graphs[119]];
    const lines = expected.split(/(?<=\n)/).filter((line) => some.some((graph) => line.includes(`<${graph}>`)));
    expectSameGraph(await contents(store(), ...some), lines.join(''));
    expect(await leftovers(store())).toEqual([]);
  });
}
