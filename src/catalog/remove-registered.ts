import { QuadrilleError } from '../errors/quadrille-error.js';
import type { HomeOption } from '../files/home.js';
import { type Cache, cacheIri, caches } from './caches.js';
import { dataSources } from './data-sources.js';
import { virtualGraphName, virtualGraphs } from './virtual-graphs.js';

/** A cache holds data in a store, so it is never removed as a side effect. `what` is the thing that it would lose. */
export async function refuseIfCached(
  what: string,
  uses: (cache: Cache) => boolean,
  options: HomeOption,
): Promise<void> {
  const users = (await caches.list(options)).filter(uses).map(({ name }) => cacheIri(name));
  if (users.length === 0) return;
  throw new QuadrilleError('in-use', `${what} is used by ${users.join(', ')}.`, {
    hint: `First run: quadrille cache drop ${users.join(' ')}`,
  });
}

export async function graphsOn(dataSource: string, options: HomeOption): Promise<string[]> {
  return (await virtualGraphs.list(options)).filter((graph) => graph.dataSource === dataSource).map(({ name }) => name);
}

export const inUseByGraphs = (dataSource: string, graphs: readonly string[], hint: string): QuadrilleError =>
  new QuadrilleError('in-use', `The data source "${dataSource}" is used by virtual://${graphs.join(', virtual://')}.`, {
    hint,
  });

export async function removeVirtualGraph(nameOrIri: string, options: HomeOption): Promise<void> {
  const name = virtualGraphName(nameOrIri);
  await refuseIfCached(`virtual://${name}`, (cache) => cache.graph === name, options);
  await virtualGraphs.remove(name, options);
}

/** Gives the names of the virtual graphs that went with it. */
export async function removeDataSource(
  name: string,
  options: HomeOption & { readonly force?: boolean },
): Promise<string[]> {
  await dataSources.get(name, options);
  const graphs = await graphsOn(name, options);
  const uses = (cache: Cache): boolean => cache.compute === name || graphs.includes(cache.graph);
  await refuseIfCached(`The data source "${name}"`, uses, options);
  if (graphs.length > 0 && !options.force) throw inUseByGraphs(name, graphs, 'Pass --force to remove them too.');
  for (const graph of graphs) await virtualGraphs.remove(graph, options);
  await dataSources.remove(name, options);
  return graphs;
}
