import { QuadrilleError } from '../../errors/quadrille-error.js';
import { explode, filter, group, limit } from '../../relation/build.js';
import { defaultGraph, quad } from '../../relation/quads/quads.js';
import { column, expr } from '../../relation/scalar.js';
import { liveTriple } from './bookkeeping.js';
import { quadsIn } from './slices.js';
import { select } from './sparql.js';
import type { StoreClient } from './store-client.js';
import type { Ledger, StoreWrite } from './store-write.js';

/** Each graph costs requests and bookkeeping of its own. */
const mostGraphs = 10_000;

/** Our own graphs, and the names by which a store means several of its graphs, or its default graph. */
const reserved =
  /^<(urn:quadrille:|urn:x-arq:|tag:stardog:api:context:(?!default>)|http:\/\/www\.openrdf\.org\/schema\/sesame#nil>|http:\/\/rdf4j\.org\/schema\/rdf4j#nil>|http:\/\/www\.ontotext\.com\/(ex|im)plicit>)/;
const writableIri = /^<[^\p{Cc} <>"{}|^`\\]+>$/u;

export const skolemizeError = (why: string): QuadrilleError =>
  new QuadrilleError('needs-skolemize', why, { hint: 'Give --skolemize, which turns blank nodes into stable IRIs.' });

export function refuseBadGraphs(graphs: readonly string[]): void {
  if (graphs.length > mostGraphs) {
    throw new QuadrilleError(
      'too-many-graphs',
      `A job can write ${mostGraphs} graphs of a store, and this one has ${graphs.length}.`,
      {
        hint: "Split the job, or write an .nq file for the store's own bulk loader.",
      },
    );
  }
  const bad = graphs.find((graph) => graph !== defaultGraph && (reserved.test(graph) || !writableIri.test(graph)));
  if (bad?.startsWith('_'))
    throw skolemizeError('A graph is named by a blank node, which no request to a store can address.');
  if (bad) {
    throw new QuadrilleError('reserved-graph', `${bad} cannot be written: it is no IRI, or one that is reserved.`, {
      hint: 'Choose another name for the graph.',
    });
  }
}

export function refuseMissingDefaultGraph({ profile, target }: StoreClient, written: readonly string[]): void {
  if (profile.defaultGraph !== 'none' || !written.includes(defaultGraph)) return;
  throw new QuadrilleError('no-default-graph', `The store at ${target.url} has no default graph of its own.`, {
    hint: 'Name a graph with -g.',
  });
}

/** Whether a pattern outside GRAPH also finds named graphs. It looks for the write's claim there. */
export async function defaultGraphIsUnion({ client, state }: Ledger): Promise<boolean> {
  if (client.profile.defaultGraph !== 'plain' || !state.claimed?.includes(defaultGraph)) return false;
  return (await select(client, `SELECT ?one WHERE { ${liveTriple(state.id)} BIND ("1" AS ?one) }`)).length > 0;
}

export const unionError = ({ target }: StoreClient): QuadrilleError =>
  new QuadrilleError(
    'no-default-graph',
    `The default graph at ${target.url} is the union of all its graphs, so it cannot be replaced alone.`,
    { hint: 'Name a graph with -g.' },
  );

/** For uploads that send each graph in a request of its own, which would make two nodes of one. */
export async function refuseSharedBlankNodes({ engine, snapshot }: StoreWrite): Promise<void> {
  const { blankQuads, graphs } = snapshot.manifest;
  if (blankQuads === 0 || Object.keys(graphs).length < 2) return;
  const node = column('node');
  const nodes = filter(
    explode(quadsIn(snapshot), 'node', expr`[${quad.s}, ${quad.o}]`),
    expr`starts_with(${node}, '_')`,
  );
  const shared = await engine.query(limit(group(nodes, ['node'], {}, expr`min(${quad.g}) <> max(${quad.g})`), 1));
  if (shared.length > 0)
    throw skolemizeError('A blank node is in several graphs, and this store takes one graph in a request.');
}
