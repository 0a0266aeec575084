import { defaultGraph } from '../../relation/quads/quads.js';
import type { Statements } from '../owned-graphs.js';
import type { Sizes } from '../sizes.js';
import { belowDataset } from './below-dataset.js';
import { inChunks } from './in-chunks.js';
import type { Profile } from './profiles.js';
import { notAStore, select } from './sparql.js';
import type { StoreClient } from './store-client.js';

/** The IRI that names a graph alone, where there is one. */
export const graphIri = (profile: Profile, graph: string): string =>
  graph || (profile.defaultGraph.startsWith('<') ? profile.defaultGraph : defaultGraph);

/** Without the default graph, on a store that has none. */
export const possibleGraphs = (profile: Profile, graphs: readonly string[]): string[] =>
  graphs.filter((graph) => graph !== defaultGraph || profile.defaultGraph !== 'none');

/** A template for INSERT. */
export const into = (graph: string, triple = '?s ?p ?o'): string =>
  graph ? `GRAPH ${graph} { ${triple} }` : `${triple} .`;

/** A pattern, or a template for DELETE, that touches this graph alone. */
export const within = (profile: Profile, graph: string, triple?: string): string =>
  into(graphIri(profile, graph), triple);

export async function countGraphs(client: StoreClient, graphs: readonly string[]): Promise<Sizes> {
  const [only, ...others] = graphs;
  const url =
    only !== undefined &&
    others.length === 0 &&
    belowDataset(client.target.url, (dataset) => client.profile.size?.(dataset, only));
  if (!url) return measure(client, graphs, (pattern) => pattern);
  const { text } = await client.retrying(() => client.send({ method: 'GET', url }));
  if (!/^\d+$/.test(text.trim())) throw notAStore(url);
  return { [only]: Number(text) };
}

/** Those that hold a triple, or one of `statements`. Without, the time does not grow with their size. */
export async function filledGraphs(
  client: StoreClient,
  graphs: readonly string[],
  statements?: Statements,
): Promise<string[]> {
  const isIn = (variable: string, terms?: readonly string[]): string =>
    terms ? ` FILTER (${variable} IN (${terms.join(', ')}))` : '';
  const among = isIn('?p', statements?.predicates) + isIn('?o', statements?.objects);
  const sizes = await measure(client, graphs, (pattern) => `SELECT ?s WHERE { ${pattern}${among} } LIMIT 1`);
  return graphs.filter((graph) => sizes[graph] !== 0);
}

async function measure(
  client: StoreClient,
  graphs: readonly string[],
  counted: (pattern: string) => string,
): Promise<Sizes> {
  const sizes: Record<string, number> = {};
  for (const chunk of inChunks(graphs, 25)) {
    const counts = chunk.map(
      (graph, at) => `{ SELECT (COUNT(*) AS ?n${at}) WHERE { ${counted(within(client.profile, graph))} } }`,
    );
    const rows = await select(client, `SELECT * WHERE { ${counts.join(' UNION ')} }`);
    const found = Object.assign({}, ...rows);
    for (const [at, graph] of chunk.entries()) sizes[graph] = Number(found[`n${at}`] ?? 0);
  }
  return sizes;
}
