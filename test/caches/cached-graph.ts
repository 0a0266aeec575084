import { writeFileSync } from 'node:fs';
import * as quadrille from '../../src/index.js';
import { embeddedTarget } from '../../src/writeback/embedded/embedded-target.js';
import { readEmbedded } from '../../src/writeback/embedded/read-embedded.js';
import { updateEmbedded } from '../../src/writeback/embedded/update-embedded.js';
import { resolveTarget } from '../../src/writeback/resolve-target.js';
import { update } from '../../src/writeback/store/sparql.js';
import { StoreClient } from '../../src/writeback/store/store-client.js';
import { readGraph } from '../services/store.js';
import { expectSameGraph } from '../support/graphs.js';
import { linesOf, testEngine } from '../support/quads.js';
import { scratch } from '../support/scratch.js';

export const peopleMapping = (triples = '?s :name ?name') =>
  `PREFIX : <urn:ex:> MAPPING <urn:people> FROM CSV {} TO { ${triples} } WHERE { BIND(template("urn:p:{id}") AS ?s) }`;

/** `size` people, some of them with other names. A name of `undefined` removes the row. */
export function peopleCsv(size: number, changes: Record<number, string | undefined> = {}) {
  const names = { ...Array.from({ length: size }, (_, id) => `n${id}`), ...changes };
  const rows = Object.entries(names).filter(([, name]) => name !== undefined);
  return `id,name\n${rows.map((row) => `${row}\n`).join('')}`;
}

let graphs = 0;

/** A new home with `virtual://People` over these files, and the target `kg`: this store, or an embedded one. */
export async function cachedGraph(store?, files: Record<string, string> = {}, graph = ['people.sms', 'people.csv']) {
  const path = scratch({ 'people.sms': peopleMapping(), 'people.csv': peopleCsv(10), ...files });
  const options = { home: path('home') };
  const cache = `cache://people${graphs++}`;
  const register = () => quadrille.addVirtualGraph(graph.map(path), { ...options, name: 'People', overwrite: true });
  await quadrille.addTarget('kg', store?.url, { ...options, ...store?.connection });
  await register();

  const read = async (iri = cache) => {
    if (store) return readGraph(store, iri);
    const engine = await testEngine();
    const { folder } = embeddedTarget('kg', options);
    const lines = await readEmbedded(folder, (view) => linesOf(engine, view.quads([`<${iri}>`])));
    return lines.map((line) => line.replace(/ <[^ ]*> \.$/, ' .\n')).join('');
  };
  return {
    path,
    options,
    cache,
    read,
    register,
    /** As another writer would, with no marker. */
    async update(text: string) {
      const target = await resolveTarget('kg', options);
      if (target.kind === 'store') await update(new StoreClient(target), [text]);
      else await updateEmbedded(await testEngine(), target.folder, text);
    },
    write: (csv: string) => writeFileSync(path('people.csv'), csv),
    create: (more = {}) =>
      quadrille.createCache(cache, { ...options, graph: 'virtual://People', target: 'kg', ...more }),
    refresh: (more = {}) => quadrille.refreshCache(cache, { ...options, ...more }),
    /** The fresh import goes to the same target, so both have its spelling of each value. */
    async expectFresh() {
      const namedGraph = `urn:fresh:${cache.slice(8)}`;
      await quadrille.importVirtualGraph('kg', 'virtual://People', {
        ...options,
        namedGraph,
        removeAll: true,
        allowShrink: true,
      });
      expectSameGraph(await read(), await read(namedGraph));
    },
  };
}
