import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { importVirtualGraph, jobStatus } from '../../src/index.js';
import { scratch } from '../support/scratch.js';
import { ex, newGraph } from './people.js';

export interface Guarded {
  readonly db: string;
  readonly options: { readonly home?: string };
  /** The quads of these graphs, sorted. */
  read(graphs: string[]): Promise<string[]>;
}

/** A name that has to survive the target's record of it. */
export const pets = 'urn:pets?a=1&b=%22é+';

/** Two mappings with a CSV file each, which give one triple a row. */
export function twoMappings(petsGraph?: string) {
  const triplesMap = (name: string, file: string, graph = '') => `<${name}>
    rml:logicalSource [ rml:source "${file}" ; rml:referenceFormulation ql:CSV ] ;
    rr:subjectMap [ rr:template "${ex}${file}/{id}" ; rr:class <${ex}Thing> ${graph} ] .`;
  return `@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix rml: <http://semweb.mmlab.be/ns/rml#> .
    @prefix ql: <http://semweb.mmlab.be/ns/ql#> .
    ${triplesMap('urn:people', 'people.csv')} ${triplesMap(pets, 'pets.csv', petsGraph && `; rr:graph <${petsGraph}>`)}`;
}

export const ids = (rows: number, from = 0) =>
  `id\n${Array.from({ length: rows }, (_, id) => `${from + id}\n`).join('')}`;

/** What the guard against broken exports does on every target. `compares` is for those that can tell what went. */
export function shrinkSuite(open: () => Promise<Guarded>, { compares = false } = {}) {
  async function loader(petsGraph?: string) {
    const { db, options, read } = await open();
    const path = scratch({ 'm.ttl': twoMappings(petsGraph) });
    const namedGraph = newGraph();
    const load = async (people: string, animals: string, more = {}) => {
      writeFileSync(path('people.csv'), people);
      writeFileSync(path('pets.csv'), animals);
      return importVirtualGraph(db, [path('m.ttl')], { ...options, namedGraph, removeAll: true, ...more });
    };
    const held = () => read(petsGraph ? [namedGraph, petsGraph] : [namedGraph]);
    const refuses = async (people: string, animals: string, message: string) => {
      const before = await held();
      await expect(load(people, animals)).rejects.toMatchObject({
        code: 'shrink',
        message: `${message} The target is unchanged.`,
        hint: expect.stringMatching(/^(?!.*job resume).*--allow-shrink/),
      });
      expect(await held()).toEqual(before);
    };
    return { load, held, refuses, namedGraph, options };
  }

  it('refuses to leave under half, and says what a replace removed', async () => {
    const { load, held, refuses, namedGraph, options } = await loader();
    expect(await load(ids(19), ids(1))).toMatchObject({ held: 0, removed: 0 });
    await refuses(
      ids(8),
      ids(1),
      `The replace would shrink the graph <${namedGraph}> from 20 triples to 9, under half.`,
    );
    // Two of the nine people are new, so twelve old triples go.
    const half = await load(ids(9, 12), ids(1));
    const figures = { held: 20, removed: compares ? 12 : null };
    expect([half, (await jobStatus(half.job, { home: options.home })).counts]).toMatchObject([figures, figures]);
    expect(await load(ids(0), ids(0), { allowShrink: true })).toMatchObject({ held: 10, removed: 10 });
    expect(await held()).toEqual([]);
  });

  it('refuses a mapping that gave rows last time and gives none, until that is allowed once', async () => {
    const { load, held, refuses } = await loader();
    expect((await load(ids(20), ids(2), { removeAll: false })).removed).toBeUndefined();
    await refuses(ids(20), ids(0), `The mapping ${pets} gave 2 rows last time, and now gives 0.`);
    await load(ids(20), ids(0), { allowShrink: true });
    await load(ids(21), ids(0));
    expect(await held()).toHaveLength(21);
    await load(ids(20), ids(3));
    await refuses(ids(20), ids(0), `The mapping ${pets} gave 3 rows last time, and now gives 0.`);
  });

  it('judges each graph that the mapping names alone', async () => {
    const petsGraph = newGraph();
    const { load, refuses } = await loader(petsGraph);
    await load(ids(20), ids(5));
    await refuses(
      ids(30),
      ids(2),
      `The replace would shrink the graph <${petsGraph}> from 5 triples to 2, under half.`,
    );
  });
}
