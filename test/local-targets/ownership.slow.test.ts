import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { importVirtualGraph } from '../../src/index.js';
import { embeddedTarget } from '../../src/writeback/embedded/embedded-target.js';
import { readEmbedded } from '../../src/writeback/embedded/read-embedded.js';
import { agree, traitsOf } from '../../src/writeback/lineage.js';
import { ownershipSuite } from '../stores/ownership-suite.js';
import { cliCommand } from '../support/cli.js';
import { linesOf, testEngine } from '../support/quads.js';
import { scratch } from '../support/scratch.js';

function local() {
  const options = { home: scratch()('home') };
  const { folder } = embeddedTarget('local', options);
  const contents = () => JSON.parse(readFileSync(join(folder, 'store.json'), 'utf8'));
  const read = async (graphs: string[]) => {
    const engine = await testEngine();
    return readEmbedded(folder, (view) => linesOf(engine, view.quads(graphs.map((graph) => `<${graph}>`))));
  };
  const keys = () => Object.entries<string>(contents().owners).map(([graph, mark]) => [graph, mark.split('.')[0]]);
  const age = async () =>
    writeFileSync(join(folder, 'store.json'), JSON.stringify({ ...contents(), owners: Object.fromEntries(keys()) }));
  return { db: 'local', options, read, age, keys };
}

ownershipSuite(async () => local(), { ages: true });

it('keeps apart two texts that differ only in the rows that they take from one source', async () => {
  const { options, read } = local();
  const inputs = [scratch({ 'a.csv': 'region\nnorth\nsouth\n' })('a.csv')];
  for (const region of ['north', 'south']) {
    const text = `MAPPING FROM CSV TO { GRAPH ?g { ?g <urn:p> ?region } }
      WHERE { BIND(template("urn:{region}") AS ?g) FILTER(?region = "${region}") }`;
    await importVirtualGraph('local', { mapping: { text }, inputs }, { ...options, removeAll: true });
  }
  expect(await read(['urn:north', 'urn:south'])).toHaveLength(2);
});

it.each(['.nq:-', '.trig:-', '.nq:/proc/self/fd/0'])('keeps apart two streams that are read as %s', async (input) => {
  const { options, read } = local();
  for (const graph of ['<urn:a>', '<urn:b>']) {
    const text = input.startsWith('.nq') ? `<urn:s> <urn:p> "o" ${graph} .` : `${graph} { <urn:s> <urn:p> "o" }`;
    const env = { ...process.env, QUADRILLE_HOME: options.home };
    // Through a shell, since a spawned process's own input is a socket, which no path opens.
    const command = [...cliCommand, 'pipe', '--remove-all', '@read', input, '@upload', 'local'];
    execFileSync('sh', ['-c', 'echo "$0" | "$@"', text, ...command], { env, stdio: 'pipe' });
  }
  expect(await read(['urn:a', 'urn:b'])).toHaveLength(2);
});

it('starts a mark with the owner that release 0.1.0 wrote', async () => {
  const { options, keys } = local();
  const mapping = { text: 'MAPPING FROM CSV TO { GRAPH <urn:g> { <urn:s> <urn:p> ?id } } WHERE { }' };
  await importVirtualGraph('local', { mapping, inputs: [scratch({ 'a.csv': 'id\n1\n' })('a.csv')] }, options);
  expect(keys()).toEqual([['<urn:g>', 'b2135b0f7e0def083a32775c8fb64938']]);
});

it('compares vocabularies that are larger than a mark', () => {
  const words = (from: number, to: number) =>
    traitsOf({ mapping: { vocabulary: Array.from({ length: to - from }, (_, at) => `${from + at}`) } }).vocabulary;
  expect([words(0, 550), words(20, 400), words(450, 1000)].map((other) => agree(words(0, 500), other))).toEqual([
    true,
    true,
    false,
  ]);
});
