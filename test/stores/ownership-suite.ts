import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { importVirtualGraph, pipe as runPipeline } from '../../src/index.js';
import { scratch } from '../support/scratch.js';
import { newGraph } from './people.js';
import type { Guarded } from './shrink-suite.js';

export interface Ownable extends Guarded {
  /** Cuts every owner's mark down to what release 0.1.0 wrote. */
  age?(): Promise<void>;
}

const sms = (graph: string, triples: string, subject: string) =>
  `PREFIX : <urn:> MAPPING FROM CSV TO { GRAPH ?g { ?s ${triples} } }
   WHERE { BIND(template("${subject}{id}") AS ?s) BIND(template("${graph}{id}") AS ?g) }`;

const foreign = { code: 'foreign-graph' };
const overwrites = expect.stringContaining('The replace overwrites');
const leaves = expect.stringContaining('The replace does not clear');
const customer = 'a :Customer ; :label ?id ; :credit ?id ; :region ?id';
const supplier = 'a :Supplier ; :label ?id ; :vat ?id ; :iban ?id';

/** Which graphs a replace clears, on every target. `isShared` is for those that other homes can write. */
export function ownershipSuite(open: () => Promise<Ownable>, { isShared = false, ages = false } = {}) {
  async function setUp() {
    const target = await open();
    const [root, namedGraph, path] = [newGraph(), newGraph(), scratch()];
    const names = ['a1', 'a2', 'a3', 'a4', 'b1', 'b2', 'b3', 'a:x1'];
    /** Writes a graph for each id, such as a1 for the id 1 under the prefix a. */
    const replace = (
      as: 'text' | 'file',
      prefix: string,
      triples: string,
      ids: string,
      { input = 'data.csv', subject = 'urn:s:', properties = {}, ...more } = {},
    ) => {
      const text = sms(`${root}/${prefix}`, triples, subject);
      writeFileSync(path('m.sms'), text);
      writeFileSync(path(input), `id\n${[...ids].join('\n')}\n`);
      const graph = {
        mapping: { text, file: as === 'file' ? path('m.sms') : undefined },
        inputs: [path(input)],
        properties,
      };
      const options = { ...target.options, namedGraph, removeAll: true, allowShrink: true, ...more };
      return importVirtualGraph(target.db, graph, options);
    };
    const filled = async () => {
      const quads = await Promise.all(names.map((name) => target.read([`${root}/${name}`])));
      return names.filter((_, at) => quads[at].length > 0).join(' ');
    };
    const drop = (name: string) => {
      writeFileSync(path('empty.nt'), '');
      const options = { ...target.options, namedGraph: `${root}/${name}`, removeAll: true, allowShrink: true };
      return importVirtualGraph(target.db, [path('empty.nt')], options);
    };
    /** Runs steps over a file of quads in these graphs, by each command that takes steps. */
    const pipe = (by: 'pipe' | 'rdf' | 'mapping', graphs: string, steps: string, more = {}) => {
      const quads = graphs.split(' ').map((name) => `<urn:s> <urn:p> "o" <${root}/${name}> .\n`);
      writeFileSync(path('x.nq'), quads.join(''));
      const pipe = steps.replace('ROOT', root);
      const options = { ...target.options, removeAll: true, allowShrink: true, ...more };
      if (by === 'mapping') return replace('file', 'a', ':name ?id', graphs.replace(/\D/g, ''), { pipe, ...more });
      if (by === 'rdf') return importVirtualGraph(target.db, [path('x.nq')], { ...options, namedGraph, pipe });
      return runPipeline(`@read ${path('x.nq')} ${pipe} @upload ${target.db} -g ${namedGraph}`, options);
    };
    return { ...target, replace, drop, pipe, filled, elsewhere: () => ({ home: scratch()('home') }) };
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

  it('follows a new subject template and a new source at once, where the job refills its graphs', async () => {
    const { replace, filled } = await setUp();
    await replace('file', 'a', ':name ?id', '12');
    await replace('file', 'a', ':name ?id', '23', { subject: 'urn:t:', input: 'other.csv' });
    expect(await filled()).toBe('a2 a3');
  });

  it('tells of the graphs that a file filled before all of it changed, until they are dropped', async () => {
    const { replace, drop, filled } = await setUp();
    await replace('file', 'a', customer, '1');
    const edited = (more = {}) => replace('file', 'b', supplier, '1', { subject: 'urn:t:', ...more });
    expect([(await edited()).notices, (await edited({ owner: 'sales' })).notices]).toEqual([[leaves], [leaves]]);
    await drop('a1');
    expect([(await edited({ owner: 'sales' })).notices, await filled()]).toEqual([[], 'b1']);
  });

  it.each(['pipe', 'rdf', 'mapping'] as const)('keeps apart two sets of steps over one input, by %s', async (by) => {
    const { pipe, filled } = await setUp();
    await pipe(by, 'a1', "@transform '=c <ROOT/b1>'");
    await pipe(by, 'a1', "@transform '=c <ROOT/b2>'");
    await pipe(by, 'a1', '@unique');
    await pipe(by, 'a2 a3 a4', ' @unique');
    expect(await filled()).toBe('a2 a3 a4 b1 b2');
    await expect(pipe(by, 'a2', '@unique @unique')).rejects.toMatchObject(foreign);
    const { notices } = await pipe(by, 'a2', '@unique @unique', { owner: 'sales' });
    expect([await filled(), notices]).toEqual(['a2 a3 a4 b1 b2', [overwrites]]);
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
      expect([await filled(), refilled.notices]).toEqual(['a1 a2 a3 b1 b2', [overwrites]]);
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

  it.runIf(isShared)('refuses another team with the same path and templates, and other classes', async () => {
    const { replace, elsewhere } = await setUp();
    await replace('file', 'a', customer, '12', elsewhere());
    for (const triples of [supplier, customer.replace('Customer', 'Supplier'), ':label ?id ; :vat ?id']) {
      for (const owner of [undefined, 'purchasing']) {
        const second = replace('file', 'a', triples, '12', { ...elsewhere(), input: 'erp.csv', owner });
        await expect(second).rejects.toMatchObject(foreign);
      }
    }
  });

  it.runIf(isShared)('lets new predicates from another home overwrite, but not under --owner', async () => {
    const { replace, filled, elsewhere } = await setUp();
    await replace('file', 'a', 'a :Thing ; :name ?id', '12', elsewhere());
    const edited = (ids: string, more = {}) =>
      replace('file', 'a', 'a :Thing ; :label ?id', ids, { ...elsewhere(), input: 'other.csv', ...more });
    await expect(edited('2', { owner: 'sales' })).rejects.toMatchObject(foreign);
    await expect(edited('2', { subject: 'urn:t:' })).rejects.toMatchObject(foreign);
    expect([(await edited('23')).notices, await filled()]).toEqual([[overwrites], 'a1 a2 a3']);
  });

  it.runIf(isShared).each([
    ['the same source', '2', { input: 'data.csv' }],
    ['--owner', '2', { owner: 'sales' }],
    ['half of all the graphs in doubt', '12', {}],
  ])('lets a job in a fresh home overwrite what it left two runs ago, given %s', async (_, ids, more) => {
    const { replace, filled, elsewhere } = await setUp();
    const run = (ids: string, more = {}) => replace('file', 'a', customer, ids, { ...elsewhere(), ...more });
    await run('1234');
    await run('1');
    const last = (ids: string, more = {}) => run(ids, { input: 'dated.csv', ...more });
    await expect(last('2')).rejects.toMatchObject({ ...foreign, hint: expect.stringContaining('--owner') });
    const { notices } = await last(ids, more);
    expect([await filled(), notices]).toEqual([
      'a1 a2 a3 a4',
      [expect.stringMatching(/overwrites.*a2.*not clear.*a4/)],
    ]);
  });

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
    await expect(replace('file', 'a', ':label ?id', '23', { owner: 'sales' })).rejects.toMatchObject(foreign);
    const { notices } = await replace('file', 'a', ':label ?id', '23');
    expect([await filled(), notices]).toEqual(['a1 a2 a3', [expect.stringMatching(/overwrites.*a2.*not clear.*a1/)]]);
  });

  it.runIf(ages)('knows the graphs of release 0.1.0 by their classes, and not by rdf:type or a label', async () => {
    const { replace, filled, age } = await setUp();
    await replace('file', 'a', customer, '12');
    await age?.();
    await expect(replace('file', 'a', supplier, '12')).rejects.toMatchObject(foreign);
    await replace('file', 'a', supplier, '3');
    expect(await filled()).toBe('a1 a2 a3');
    await age?.();
    await replace('file', 'a', 'a :Customer ; :other ?id', '4');
    expect(await filled()).toBe('a3 a4');
  });

  it.runIf(ages).each([
    ['true', 'a1 a:x1'],
    ['false', 'a1'],
  ])('fits a name of release 0.1.0 to what a template gives with percent.encode=%s', async (encode, left) => {
    const { replace, filled, age } = await setUp();
    await replace('file', 'a:x', ':name ?id', '1');
    await age?.();
    await replace('file', 'a', ':name ?id', '1', { properties: { 'percent.encode': encode } });
    expect(await filled()).toBe(left);
  });

  it.runIf(ages).each(['pipe', 'mapping'] as const)('judges steps over graphs of release 0.1.0, by %s', async (by) => {
    const { pipe, filled, age } = await setUp();
    await pipe(by, 'a1 a2', '@unique');
    await age?.();
    const { notices } = await pipe(by, 'a1', "@transform '=c <ROOT/b1>'");
    expect([await filled(), notices]).toEqual(['a1 a2 b1', [leaves]]);
    await pipe(by, 'a2 a3', '@unique');
    expect(await filled()).toBe('a2 a3 b1');
  });

  it('tells of the graphs that a file filled before its templates and its source changed', async () => {
    const { replace, filled } = await setUp();
    await replace('file', 'a', customer, '1');
    const { notices } = await replace('file', 'b', customer, '1', { subject: 'urn:t:', input: 'dated.csv' });
    expect([await filled(), notices]).toEqual(['a1 b1', [leaves]]);
  });

  it.runIf(ages)('tells of the graphs of release 0.1.0 that its file may have filled before an edit', async () => {
    const { replace, filled, age } = await setUp();
    await replace('file', 'a', customer, '1');
    await age?.();
    const { notices } = await replace('file', 'b', customer, '1');
    expect([await filled(), notices]).toEqual(['a1 b1', [leaves]]);
  });

  it.runIf(ages).each([
    ['few of them', 'a3 a4', {}],
    ['an owner', 'a2 a3 a4', { owner: 'sales' }],
  ])('lets steps overwrite graphs of release 0.1.0, and clear none, with %s', async (_, graphs, more) => {
    const { pipe, filled, age } = await setUp();
    await pipe('mapping', 'a1 a2 a3', '@unique');
    await age?.();
    const { notices } = await pipe('mapping', graphs, '@unique', more);
    expect([await filled(), notices]).toEqual([
      'a1 a2 a3 a4',
      [expect.stringMatching(/overwrites.*a3.*not clear.*a1/)],
    ]);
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
