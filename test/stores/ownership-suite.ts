import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { importVirtualGraph } from '../../src/index.js';
import { scratch } from '../support/scratch.js';
import { newGraph } from './people.js';
import type { Guarded } from './shrink-suite.js';

export interface Ownable extends Guarded {
  /** Cuts every owner's mark down to what release 0.1.0 wrote. */
  age?(): Promise<void>;
}

const sms = (graph: string, triples: string) =>
  `PREFIX : <urn:> MAPPING FROM CSV TO { GRAPH ?g { ?s ${triples} } }
   WHERE { BIND(template("urn:s:{id}") AS ?s) BIND(template("${graph}{id}") AS ?g) }`;

/** Which graphs a replace clears, on every target. `isShared` is for those that other homes can write. */
export function ownershipSuite(open: () => Promise<Ownable>, { isShared = false, ages = false } = {}) {
  async function setUp() {
    const target = await open();
    const [root, namedGraph, path] = [newGraph(), newGraph(), scratch()];
    const names = ['a1', 'a2', 'a3', 'a4', 'b1', 'b2', 'b3'];
    /** Writes a graph for each id, such as a1 for the id 1 under the prefix a. */
    const replace = (
      as: 'text' | 'file',
      prefix: string,
      triples: string,
      ids: string,
      { input = 'data.csv', ...more } = {},
    ) => {
      const text = sms(`${root}/${prefix}`, triples);
      writeFileSync(path('m.sms'), text);
      writeFileSync(path(input), `id\n${[...ids].join('\n')}\n`);
      const graph = { mapping: { text, file: as === 'file' ? path('m.sms') : undefined }, inputs: [path(input)] };
      const options = { ...target.options, namedGraph, removeAll: true, allowShrink: true, ...more };
      return importVirtualGraph(target.db, graph, options);
    };
    const filled = async () => {
      const quads = await Promise.all(names.map((name) => target.read([`${root}/${name}`])));
      return names.filter((_, at) => quads[at].length > 0).join(' ');
    };
    return { ...target, replace, filled, elsewhere: () => ({ home: scratch()('home') }) };
  }

  it('keeps apart two mappings that are given as text', async () => {
    const { replace, filled } = await setUp();
    await replace('text', 'a', ':name ?id', '12');
    await replace('text', 'b', ':name ?id', '1');
    await replace('text', 'a', ':price ?id', '4');
    expect(await filled()).toBe('a1 a2 a4 b1');
    await expect(replace('text', 'a', ':price ?id', '14')).rejects.toMatchObject({ code: 'foreign-graph' });
    await replace('text', 'a', ':name ?id ; a :Thing', '3');
    expect(await filled()).toBe('a3 a4 b1');
  });

  it('keeps apart one text over two sources', async () => {
    const { replace, filled } = await setUp();
    await replace('text', 'a', ':name ?id', '1');
    await replace('text', 'a', ':name ?id', '2', { input: 'other.csv' });
    expect(await filled()).toBe('a1 a2');
  });

  it('follows a file through edits', async () => {
    const { replace, filled } = await setUp();
    await replace('file', 'a', ':name ?id', '12');
    await replace('file', 'a', ':label ?id', '23');
    expect(await filled()).toBe('a2 a3');
    await replace('file', 'b', ':label ?id', '1');
    expect(await filled()).toBe('b1');
  });

  it('follows an edit and a new source at once, where the job refills its graphs', async () => {
    const { replace, filled } = await setUp();
    await replace('file', 'a', 'a :Thing ; :name ?id', '12');
    await replace('file', 'a', 'a :Thing ; :label ?id', '23', { input: 'other.csv' });
    expect(await filled()).toBe('a2 a3');
  });

  it('follows --owner through any change', async () => {
    const { replace, filled } = await setUp();
    await replace('file', 'a', ':name ?id', '1');
    await replace('file', 'a', ':name ?id', '2', { owner: 'sales' });
    await replace('file', 'a', ':name ?id', '3', { owner: 'stock' });
    await replace('text', 'b', ':price ?id', '1', { owner: 'sales' });
    expect(await filled()).toBe('a3 b1');
    await expect(replace('text', 'b', ':price ?id', '1', { owner: ' ' })).rejects.toMatchObject({ code: 'bad-option' });
  });

  it.runIf(isShared)(
    'keeps apart two teams with one path, and lets a job from another home refill its graphs',
    async () => {
      const { replace, filled, elsewhere } = await setUp();
      await replace('file', 'a', ':name ?id', '12', elsewhere());
      await replace('file', 'b', ':name ?id', '12', elsewhere());
      const refilled = await replace('file', 'a', ':name ?id ; :more ?id', '123', elsewhere());
      expect([await filled(), refilled.notices]).toEqual(['a1 a2 a3 b1 b2', []]);
      const { notices } = await replace('file', 'b', ':name ?id', '3', elsewhere());
      expect([await filled(), notices]).toEqual(['a1 a2 a3 b1 b2 b3', [expect.stringContaining('--owner')]]);
    },
  );

  it.runIf(isShared)(
    "leaves a tenant's other graphs to a second with the same mapping, path and some graphs",
    async () => {
      const { replace, filled, elsewhere } = await setUp();
      const [first, second] = [elsewhere(), elsewhere()];
      await replace('file', 'a', ':name ?id', '12', first);
      const { notices } = await replace('file', 'a', ':name ?id', '23', second);
      expect([await filled(), notices]).toEqual(['a1 a2 a3', [expect.stringContaining('--owner')]]);
      await replace('file', 'a', ':name ?id', '24', first);
      expect(await filled()).toBe('a2 a3 a4');
    },
  );

  it.runIf(isShared)('follows --owner from home to home', async () => {
    const { replace, filled, elsewhere } = await setUp();
    await replace('file', 'a', ':name ?id', '12', { ...elsewhere(), owner: 'sales' });
    await replace('file', 'a', ':name ?id', '3', { ...elsewhere(), owner: 'sales' });
    expect(await filled()).toBe('a3');
  });

  it.runIf(ages)('follows a file that is edited at the upgrade', async () => {
    const { replace, filled, age } = await setUp();
    await replace('file', 'a', ':name ?id', '12');
    await age?.();
    await replace('file', 'a', ':label ?id', '23');
    expect(await filled()).toBe('a2 a3');
  });

  it.runIf(ages)('clears what the same mapping filled under release 0.1.0, and nothing else', async () => {
    const { replace, filled, age } = await setUp();
    await replace('text', 'a', ':name ?id', '12');
    await replace('text', 'b', ':name ?id', '1');
    await replace('text', 'a', ':price ?id', '4');
    await age?.();
    await replace('text', 'a', ':name ?id', '3');
    expect(await filled()).toBe('a3 a4 b1');
  });
}
