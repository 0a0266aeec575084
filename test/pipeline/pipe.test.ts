import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addTarget, addVirtualGraph, exportTarget, importVirtualGraph, pipe } from '../../src/index.js';
import { RDF, RDFS } from '../../src/rdf/vocabulary.js';
import { expectSameGraph, sortedLines } from '../support/graphs.js';
import { asLines } from '../support/quads.js';
import { scratch } from '../support/scratch.js';
import { sameAs } from './references.js';
import { runSteps } from './run-steps.js';

const line = (n, graph = '') => `<e:s> <e:p> "${n}" ${graph && `${graph} `}.`;
const lines = (file) => sortedLines(readFileSync(file, 'utf8'));

async function contents(db) {
  const file = scratch()('all.nq');
  await exportTarget(db, file);
  return lines(file);
}

test('a bad line fails the job with its place, before any target is written', async () => {
  const path = scratch({ 'good.nt': line(1), 'bad.nt': `${line(2)}\noops\n${line(3)}` });
  const steps = `@read ${path('good.nt')} @write ${path('first.nt')} @read ${path('bad.nt')} @write ${path('second.nt')}`;
  await expect(pipe(steps)).rejects.toMatchObject({ code: 'data-error', place: { file: path('bad.nt'), line: 2 } });
  expect(existsSync(path('first.nt'))).toBe(false);

  const { skipped, rejects, triples } = await pipe(steps, { onError: 'skip' });
  expect([skipped, triples, JSON.parse(readFileSync(rejects, 'utf8')).value]).toEqual([1, 4, 'oops']);
  expect(lines(path('second.nt'))).toEqual([line(1), line(2), line(3)]);
});

test('a bad line is found though the steps would drop it', async () => {
  const path = scratch({ 'bad.nt': `${line(1)}\n<e:s> <e:q> "open .` });
  const steps = `@read ${path('bad.nt')} @transform '+p <e:p> =o 1' @write ${path('out.nt')}`;
  await expect(pipe(steps)).rejects.toMatchObject({ code: 'data-error' });
});

test('an input is never written, and a pipeline must read and write', async () => {
  const path = scratch({ 'a.nt': line(1), 'schema.ttl': '' });
  const refusal = (steps) => pipe(steps, { removeAll: true }).catch(({ message }) => message);
  expect(await refusal(`@read ${path('*.nt')} @write ${path('a.nt')}`)).toContain('both the target and an input');
  expect(await refusal(`@read ${path('a.nt')} @infer ${path('schema.ttl')} @write ${path('schema.ttl')}`)).toContain(
    'both the target',
  );
  expect(await refusal(`@read ${path('a.nt')}`)).toContain('writes nothing');
  expect(await refusal(`@unique @write ${path('b.nt')}`)).toContain('reads nothing');
  expect(await refusal(`@read ${path('a.nt')} @write local`)).toContain('which RDF format');
});

test('@upload gives a store a set, and @download reads a graph or a CONSTRUCT', async () => {
  const path = scratch({ 'a.nq': [line(1), line(1), line(2, '<e:h>')].join('\n'), 'b.nt': line(3) });
  await addTarget('kg');
  expect((await pipe(`@read ${path('a.nq')} @upload -g e:g kg`)).triples).toBe(2);
  await pipe(`@read ${path('b.nt')} @upload -g e:g kg`, { removeAll: true });
  expect(await contents('kg')).toEqual([line(2, '<e:h>'), line(3, '<e:g>')]);

  await pipe([
    '@download',
    '-g',
    'e:g',
    'kg',
    '@download',
    '-q',
    'CONSTRUCT { ?s ?p ?o } { GRAPH <e:h> { ?s ?p ?o } }',
    'kg',
    '@write',
    path('out.nt'),
  ]);
  expect(lines(path('out.nt'))).toEqual([line(2), line(3)]);
});

test("Turtle output keeps the input's prefixes", async () => {
  const path = scratch({ 'a.ttl': '@prefix ex: <http://e/> . ex:s ex:p [ ex:q 1 ] .' });
  await pipe(`@read ${path('a.ttl')} @write ${path('b.ttl')}`);
  const written = readFileSync(path('b.ttl'), 'utf8');
  expect(written).toContain('\nex:s ex:p _:');
  expectSameGraph(written, readFileSync(path('a.ttl'), 'utf8'));
});

test('an import reads RDF with no mapping, and applies --pipe before the write', async () => {
  const path = scratch({ 'a.nt': [line(1), line(1), line(2), '_:b <e:p> "4" .'].join('\n') });
  const options = { pipe: `@transform '-o "2"'`, namedGraph: 'e:g', skolemize: true };
  expect((await importVirtualGraph(path('out.nq'), [path('a.nt')], options)).triples).toBe(2);
  expect(lines(path('out.nq'))).toEqual([line(1, '<e:g>'), expect.stringMatching(/^<urn:\S+_b> <e:p> "4" <e:g> \.$/)]);
});

test('one long chain of owl:sameAs gets one name', async () => {
  const name = (n) => `<e:${(n * 7919) % 3001}>`;
  const chain = Array.from({ length: 3000 }, (_, n) => [name(n), sameAs, name(n + 1)]);
  const expected = [...chain.map(([, , alias]) => ['<e:0>', sameAs, alias]), ['<e:0>', '<e:p>', '<e:0>']];
  expect(await runSteps('@read $a @smush', { a: [...chain, [name(5), '<e:p>', name(2999)]] })).toEqual(
    asLines(expected),
  );
});

test('@infer takes its schema from the quads, or adds the closed schema to them', async () => {
  const [type, subClassOf] = [`<${RDF}type>`, `<${RDFS}subClassOf>`];
  const schema = [
    ['<e:A>', subClassOf, '<e:B>'],
    ['<e:B>', subClassOf, '<e:C>'],
  ];
  const data = [['<e:x>', type, '<e:A>', '<e:g>']];
  const closed = [...schema, ['<e:A>', subClassOf, '<e:C>']];
  const types = ['<e:A>', '<e:B>', '<e:C>'].map((one) => data[0].with(2, one));
  const infer = '@infer -e rdfD2,rdfs4a,rdfs4b';
  expect(await runSteps(`@read $schema $data ${infer} @unique`, { schema, data })).toEqual(
    asLines([...closed, ...types]),
  );
  expect(await runSteps(`@read $data ${infer} -c e:t $schema @unique`, { schema, data })).toEqual(
    asLines([...closed.map((row) => [...row, '<http://e/t>']), ...types]),
  );
});

test('@virtual feeds branches, and its job counts the rows', async () => {
  const mapping =
    'MAPPING FROM CSV TO { ?iri a ?class . ?class a owl:Class } WHERE { BIND(template("e:{id}") AS ?iri) BIND(template("e:{kind}") AS ?class) }';
  const path = scratch({ 'pets.sms': mapping, 'pets.csv': 'id,kind\n1,Cat\n2,Cat\n3,Dog\n' });
  await addVirtualGraph([path('pets.sms'), path('pets.csv')]);
  const { rows } = await pipe(`@virtual pets { @stats -t 3 , @tbox }u @write ${path('void.ttl')}`);
  const written = readFileSync(path('void.ttl'), 'utf8');
  expect(rows).toBe(3);
  expect(written).toContain('<e:Dog> a owl:Class .');
  expect(written).toContain('void:triples "5"^^xsd:integer');
  expect(written).not.toContain('void:classPartition');
});

test('branches in a row do not multiply the work', async () => {
  const rows = [
    ['<e:s>', '<e:p>', '"1"'],
    ['<e:s>', '<e:q>', '"2"'],
  ];
  const split = "{ @transform '+p <e:p>' , @transform '-p <e:p>' } ";
  expect(await runSteps(`@read $rows ${split.repeat(24)}`, { rows })).toEqual(asLines(rows));
});
