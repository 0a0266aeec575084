import { randomUUID } from 'node:crypto';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { inBooks, ownPrefix } from './bookkeeping.js';
import { select, update } from './sparql.js';
import type { StoreClient } from './store-client.js';

/** Proves the right to write with a triple in the bookkeeping graph, which the same request removes. */
export async function checkWriteAccess(client: StoreClient): Promise<void> {
  const probe = inBooks(probeTriple());
  await update(client, [`INSERT DATA { ${probe} }`, `DELETE DATA { ${probe} }`]);
}

/** Proves more than that: what the update endpoint writes, the query endpoint reads. */
export async function checkEndpoints(client: StoreClient): Promise<void> {
  const probe = inBooks(probeTriple());
  await update(client, [`INSERT DATA { ${probe} }`]);
  const found = await select(client, `SELECT ?one WHERE { ${probe} BIND ("1" AS ?one) }`).finally(() =>
    update(client, [`DELETE DATA { ${probe} }`]),
  );
  if (found.length > 0) return;
  throw new QuadrilleError('unconfirmed', `The store at ${client.target.url} accepts a write, but does not show it.`, {
    hint: 'Check that it has named graphs, and that its query and update endpoints lead to the same dataset.',
  });
}

const probeTriple = (): string => `<${ownPrefix}probe> <${ownPrefix}probe> "${randomUUID()}"`;
