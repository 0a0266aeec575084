import { extend } from '../../relation/build.js';
import { defaultGraph } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { belowDataset } from './below-dataset.js';
import { ownPrefix } from './bookkeeping.js';
import { within } from './graphs.js';
import { nTriples } from './route.js';
import { graphUrl, openQuery, selectIris } from './sparql.js';
import type { OpenReply, StoreClient } from './store-client.js';

/** The user's graphs in a store, as `g` terms. */
export async function listGraphs(client: StoreClient): Promise<string[]> {
  const iris = await selectIris(client, 'GRAPH ?g { ?s ?p ?o }');
  const named = iris.flatMap((iri) => (iri.startsWith(ownPrefix) ? [] : `<${iri}>`));
  return client.profile.defaultGraph === 'none' ? named : [defaultGraph, ...named];
}

/** A graph's stored triples. A store streams them where it may build a CONSTRUCT in memory, but a bare endpoint has only queries. */
export function openGraph(client: StoreClient, graph: string, accept: string): Promise<OpenReply> {
  const { profile, target } = client;
  if (profile.literals) {
    const pattern = `${within(profile, graph)} BIND (${profile.literals.asked} AS ?asked)`;
    return openQuery(client, `CONSTRUCT { ?s ?p ?asked } WHERE { ${pattern} }`, nTriples);
  }
  if (!profile.known) {
    return openQuery(client, `CONSTRUCT { ?s ?p ?o } WHERE { ${within(profile, graph)} }`, accept);
  }
  const url = belowDataset(target.url, (dataset) => profile.statements?.(dataset, graph)) ?? graphUrl(client, graph);
  return client.retrying(() => client.open({ method: 'GET', url, headers: { Accept: accept } }));
}

/** The quads as the store holds them, from those that `openGraph` gave. */
export const asStored = ({ profile: { literals } }: StoreClient, quads: Relation): Relation =>
  literals ? extend(quads, { o: literals.received }) : quads;
