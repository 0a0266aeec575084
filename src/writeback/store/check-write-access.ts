import { randomUUID } from 'node:crypto';
import { toQuadrilleError } from '../../errors/describe-error.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { usualEndpoints } from './below-dataset.js';
import { bookkeepingGraph, inBooks, ownPrefix } from './bookkeeping.js';
import { nTriples } from './route.js';
import { graphUrl, select, update } from './sparql.js';
import type { StoreClient } from './store-client.js';
import { hasCode } from './store-error.js';

/** Proves the right to write with a triple in the bookkeeping graph, which the same request removes. */
export async function checkWriteAccess(client: StoreClient): Promise<void> {
  const probe = inBooks(probeTriple());
  await update(client, [`INSERT DATA { ${probe} }`, `DELETE DATA { ${probe} }`]);
}

/** The check before a job. It proves the Graph Store endpoint too, unless that is where a known kind of store has it. */
export async function checkBeforeJob(client: StoreClient): Promise<void> {
  const { profile, target } = client;
  await checkWriteAccess(client);
  const usual = usualEndpoints(profile, target.url, target.login !== undefined).graphStore;
  if (!profile.known || target.endpoints.graphStore !== usual) await checkGraphStore(client);
}

/** Proves that the query endpoint reads what the update endpoint and the Graph Store endpoint write. */
export async function checkEndpoints(client: StoreClient): Promise<void> {
  const probe = probeTriple();
  await update(client, [`INSERT DATA { ${inBooks(probe)} }`]);
  if (await takeBack(client, probe)) return checkGraphStore(client);
  throw new QuadrilleError('unconfirmed', `The store at ${client.target.url} accepts a write, but does not show it.`, {
    hint: 'Check that it has named graphs, and that its query and update endpoints lead to the same dataset.',
  });
}

const graphStoreHint =
  "Give the store's Graph Store Protocol address with --graph-store-endpoint. Neptune's is /sparql/gsp/. Blazegraph has none: write an .nq file for its own loader.";

async function checkGraphStore(client: StoreClient): Promise<void> {
  const probe = probeTriple();
  const url = graphUrl(client, bookkeepingGraph);
  const failed = (why: string): QuadrilleError =>
    new QuadrilleError('no-graph-store', `${client.target.endpoints.graphStore} is no Graph Store endpoint. ${why}`, {
      hint: graphStoreHint,
    });
  await client
    .retrying(() => client.send({ method: 'POST', url, headers: { 'Content-Type': nTriples }, body: `${probe} .\n` }))
    .catch((error) => {
      throw hasCode(error, 'store-refused', 'store-not-found') ? failed(toQuadrilleError(error).message) : error;
    });
  if (await takeBack(client, probe)) return;
  // A store that ignores `?graph=` has put it somewhere else.
  await update(client, [`DELETE WHERE { GRAPH ?g { ${probe} } }`, `DELETE DATA { ${probe} }`]);
  throw failed('It accepts a triple, which does not reach the graph that was named.');
}

/** Removes a triple from the bookkeeping graph, and gives whether a query found it there. */
async function takeBack(client: StoreClient, triple: string): Promise<boolean> {
  const found = await select(client, `SELECT ?one WHERE { ${inBooks(triple)} BIND ("1" AS ?one) }`).finally(() =>
    update(client, [`DELETE DATA { ${inBooks(triple)} }`]),
  );
  return found.length > 0;
}

const probeTriple = (): string => `<${ownPrefix}probe> <${ownPrefix}probe> "${randomUUID()}"`;
