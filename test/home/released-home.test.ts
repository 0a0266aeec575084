import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import * as quadrille from '../../src/index.js';
import { readEmbedded } from '../../src/writeback/embedded/read-embedded.js';
import { linesOf, testEngine } from '../support/quads.js';
import { scratch } from '../support/scratch.js';
import { claimsBelow, silence } from './silence.js';

const engine = await testEngine();

/** Release 0.1.0 wrote it. Its last import was killed while it held the store's lock, with half a segment written. */
function releasedHome() {
  const root = scratch()();
  cpSync(new URL('../fixtures/stored/home-0.1.0', import.meta.url), root, { recursive: true });
  for (const name of readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((one) => one.endsWith('.json'))) {
    const file = join(root, name);
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('{root}', JSON.stringify(root).slice(1, -1)));
  }
  return join(root, 'home');
}

const names = (entries) => entries.map(({ name }) => name);

it('opens whole, and goes on from where it was', async () => {
  const home = releasedHome();
  const states = async () => (await quadrille.listJobs({ home })).map(({ state }) => state);
  const stored = () => readEmbedded(join(home, 'stores/local'), (view) => linesOf(engine, view.quads()));
  const people = (...graphs: string[]) =>
    graphs.flatMap((g) => [`<urn:p:1> <urn:ex:name> "Ann" <${g}> .`, `<urn:p:2> <urn:ex:name> "Bob" <${g}> .`]).sort();

  // For two minutes, the holder of such a lock may be a process of that release in another container.
  expect(await states()).toEqual(['running', 'done', 'done']);
  silence(claimsBelow(home));
  expect(await states()).toEqual(['dead', 'done', 'done']);
  expect(names(await quadrille.listDataSources({ home }))).toEqual(['crm']);
  expect(names(await quadrille.listVirtualGraphs({ home }))).toEqual(['People']);
  const targets = await quadrille.listTargets({ home });
  expect([names(targets), names(targets.at(-1).shards)]).toEqual([
    ['local', 'a', 'b', 'big'],
    ['a', 'b'],
  ]);
  expect(await stored()).toEqual(people('urn:g', 'cache://people'));

  expect(await quadrille.refreshCache('people', { home })).toMatchObject({ mode: 'unchanged', triples: 2 });
  await quadrille.importVirtualGraph('local', 'virtual://People', { home, namedGraph: 'urn:h' });
  expect(await stored()).toEqual(people('urn:g', 'urn:h', 'cache://people'));
  expect(readdirSync(join(home, 'stores/local/segments'))).toHaveLength(3);
  expect([claimsBelow(home), readdirSync(join(home, 'unfinished'))]).toEqual([[], []]);
});
