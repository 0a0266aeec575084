import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { removal } from '../../cli/print-result.js';
import { addVirtualGraph, importVirtualGraph, jobStatus, pipe, runWorkflow } from '../../src/index.js';
import { embeddedTarget } from '../../src/writeback/embedded/embedded-target.js';
import { readEmbedded } from '../../src/writeback/embedded/read-embedded.js';
import { people } from '../stores/people.js';
import { ids, pets, shrinkSuite, twoMappings } from '../stores/shrink-suite.js';
import { linesOf, testEngine } from '../support/quads.js';
import { scratch } from '../support/scratch.js';

function local() {
  const path = scratch({ 'm.ttl': twoMappings(), 'people.csv': ids(20), 'pets.csv': ids(2) });
  const options = { home: path('home') };
  const read = async (graphs?: string[]) => {
    const engine = await testEngine();
    const terms = graphs?.map((graph) => `<${graph}>`);
    return readEmbedded(embeddedTarget('local', options).folder, (view) => linesOf(engine, view.quads(terms)));
  };
  return { db: 'local', path, options, read };
}

const shrink = (text: string) => ({ code: 'shrink', message: expect.stringContaining(text) });

describe('an embedded store', () => {
  shrinkSuite(async () => local(), { compares: true });

  it('judges the graphs that data names together', async () => {
    const { options } = local();
    const replace = (rows: number, graphs: string[]) =>
      importVirtualGraph('local', people({ rows, graphs }).source, { ...options, removeAll: true });
    await replace(12, ['urn:a', 'urn:b', 'urn:c']);
    expect(await replace(6, ['urn:d'])).toMatchObject({ held: 24, removed: 24 });
    await expect(replace(2, ['urn:d', 'urn:e'])).rejects.toMatchObject(
      shrink('<urn:d> and 1 more from 12 triples to 4'),
    );
  });
});

it('guards the upload of a pipeline, and cannot know what a file held', async () => {
  const { path, options, read } = local();
  await addVirtualGraph([path('m.ttl')], { ...options, name: 'Things' });
  const run = (output: string[], more = {}) =>
    pipe(['@virtual', 'Things', ...output], { ...options, removeAll: true, ...more });
  const [upload, write] = [
    ['@upload', 'local'],
    ['@write', path('out.nt')],
  ];
  expect(await run([...write, ...upload])).toMatchObject({ held: 0, removed: 0 });
  writeFileSync(path('pets.csv'), ids(0));
  await expect(run(upload)).rejects.toMatchObject(shrink(`${pets} of virtual://Things gave 2 rows`));
  expect(await read()).toHaveLength(22);
  expect(await run(upload, { allowShrink: true })).toMatchObject({ held: 22, removed: 2 });
  writeFileSync(path('people.csv'), ids(1));
  await expect(run(upload)).rejects.toMatchObject(shrink('from 20 triples to 1'));
  expect(await run(write)).toMatchObject({ held: undefined, removed: null });
  expect(readFileSync(path('out.nt'), 'utf8').match(/\n/g)).toHaveLength(1);
});

it("guards a workflow's load", async () => {
  const { path, options, read } = local();
  writeFileSync(path('m.sms'), 'MAPPING FROM CSV TO { ?s a <urn:Thing> } WHERE { BIND(template("urn:{id}") AS ?s) }');
  const run = (more = {}, flags = {}) => {
    const mapping = (inputs: string) => ({ run: 'materialize', graph: 'm.sms', inputs, partitions: 1 });
    const steps = {
      people: mapping('people.csv'),
      pets: mapping('pets.csv'),
      compiled: { run: 'compile', from: ['people', 'pets'] },
      load: { run: 'load', from: 'compiled', target: 'local', 'remove-all': true, ...more },
    };
    writeFileSync(path('flow.json'), JSON.stringify({ steps }));
    return runWorkflow(path('flow.json'), { ...options, ...flags });
  };
  writeFileSync(path('pets.csv'), ids(2, 100));
  await run();
  writeFileSync(path('pets.csv'), ids(0));
  await expect(run()).rejects.toMatchObject(shrink('mapping1 of the step pets gave 2 rows last time'));
  writeFileSync(path('people.csv'), ids(3));
  await expect(run()).rejects.toMatchObject(shrink('from 22 triples to 3'));
  expect(await read()).toHaveLength(22);
  const allowed = await run({}, { allowShrink: true });
  const figures = { held: 22, removed: 19 };
  expect([allowed, (await jobStatus(allowed.job, options)).counts]).toMatchObject([figures, figures]);
  expect((await run()).removed).toBeUndefined();
  writeFileSync(path('people.csv'), ids(1));
  await run({ 'allow-shrink': true });
  expect(await read()).toHaveLength(1);
});

it.each([
  ['filtered out', '9,person,1', false],
  ['without a subject', ',pet,1', false],
  ['rejected', '9,pet,old', false],
  ['repeats of what another mapping gave', '1,pet,1', true],
])('knows whether a mapping gives rows when all of them are %s', async (_, row, gives) => {
  const { path, options } = local();
  const mapping = (kind: string) => `MAPPING <urn:${kind}> FROM CSV TO { ?s <urn:age> ?n }
    WHERE { FILTER (?kind = "${kind}") BIND(template("urn:{id}") AS ?s) BIND(xsd:integer(?age) AS ?n) }`;
  writeFileSync(path('m.sms'), `${mapping('person')} ; ${mapping('pet')}`);
  const load = (last: string) => {
    writeFileSync(path('d.csv'), `id,kind,age\n1,person,1\n2,person,1\n${last}\n`);
    return importVirtualGraph('local', [path('m.sms'), path('d.csv')], {
      ...options,
      removeAll: true,
      onError: 'skip',
    });
  };
  await load('9,pet,1');
  const outcome = gives ? { triples: 2, removed: 1 } : shrink('urn:pet gave 1 row last time, and now gives 0');
  expect(await load(row).catch((error) => error)).toMatchObject(outcome);
});

describe('a mapping file that is edited', () => {
  function editor() {
    const { path, options } = local();
    const load = (data: object, ...mappings: string[]) => {
      writeFileSync(path('d.json'), JSON.stringify(data));
      writeFileSync(path('m.sms'), mappings.join(' ; '));
      return importVirtualGraph('local', [path('m.sms'), path('d.json')], { ...options, removeAll: true });
    };
    return load;
  }
  const mapping = (key: string, name = '', triples = `?s a <urn:${key}>`) =>
    `MAPPING ${name} FROM JSON { "${key}": [ "?id" ] } TO { ${triples} } WHERE { BIND(template("urn:{id}") AS ?s) }`;
  const data = { people: [1, 2, 3, 4], pets: [5], cars: [] };
  const [people, pets, cars] = ['people', 'pets', 'cars'].map((key) => mapping(key));

  it('may reorder, add and remove mappings that have no name', async () => {
    const load = editor();
    await load(data, people, pets);
    expect(await load(data, cars, people, pets)).toMatchObject({ removed: 0 });
    const dry = load({ ...data, pets: [] }, pets, cars, people);
    await expect(dry).rejects.toMatchObject(shrink('mapping1 gave 1 row last time'));
    expect(await load(data, people, cars)).toMatchObject({ removed: 1 });
  });

  it('may rename a mapping or a graph', async () => {
    const load = editor();
    const inGraph = (name: string) => mapping('pets', name, `GRAPH ${name} { ?s a <urn:Pet> }`);
    await load(data, people, inGraph('<urn:pets>'));
    expect(await load(data, people, inGraph('<urn:animals>'))).toMatchObject({ triples: 5, held: 5, removed: 1 });
  });
});

it.each([
  [{}, undefined],
  [{ held: 0, removed: 0 }, 'Removed 0 triples.'],
  [{ held: 4000, removed: 12 }, 'Removed 12 of 4,000 old triples.'],
  [{ held: 40, removed: null }, 'Replaced 40 old triples, and cannot know how many of them that removed: at least 4.'],
  [{ held: 36, removed: null }, 'Replaced 36 old triples, and cannot know how many of them that removed.'],
  [{ removed: null }, 'Replaced the old contents, and cannot know how many triples that removed.'],
])('says what %j means', (figures, sentence) => expect(removal({ triples: 36, ...figures })).toBe(sentence));
