import { QuadrilleError } from '../../errors/quadrille-error.js';
import { graphIri } from './graphs.js';
import { inChunks } from './in-chunks.js';
import type { Call, TransactionApi } from './profiles.js';
import { updateOnce } from './sparql.js';
import { StoreError } from './store-error.js';
import { type Ledger, save } from './store-write.js';

const apiOf = ({ client }: Ledger): TransactionApi => client.profile.transactions as TransactionApi;

/** A request within the write's open transaction. */
export const inTransaction = (ledger: Ledger, action: 'add' | 'query' | 'update' | 'commit' | 'rollback'): Call =>
  apiOf(ledger)[action](ledger.client.target.url, ledger.state.transaction as string);

/** Ends any transaction that the write has open. The store may well have ended it already. */
export async function rollBack(ledger: Ledger): Promise<void> {
  if (ledger.state.transaction === undefined) return;
  await ledger.client.send(inTransaction(ledger, 'rollback')).catch((error) => {
    if (!(error instanceof StoreError) || error.kind === 'transient') throw error;
  });
  await save(ledger, { transaction: undefined });
}

/** Tries once. */
export async function openTransaction(ledger: Ledger): Promise<void> {
  const { client } = ledger;
  const { text, headers } = await client.send(apiOf(ledger).begin(client.target.url));
  const transaction = apiOf(ledger).opened({ text, location: headers.location });
  if (!/^[\w-]{1,100}$/.test(transaction)) {
    throw new QuadrilleError('not-a-store', `${client.target.url} did not open a transaction.`, {
      hint: 'Check the URL and --kind.',
    });
  }
  await save(ledger, { transaction });
}

/** Empties the graphs that are replaced, within the transaction. Tries once. */
export async function clearInTransaction(ledger: Ledger): Promise<void> {
  const { client, state } = ledger;
  const { clear } = apiOf(ledger);
  for (const chunk of inChunks(state.write.mode === 'replace' ? (state.claimed ?? []) : [], clear ? 1 : 100)) {
    if (clear)
      await client.send(
        clear(client.target.url, state.transaction as string, graphIri(client.profile, chunk[0] as string)),
      );
    else
      await updateOnce(
        client,
        chunk.map((graph) => `CLEAR SILENT ${graph ? `GRAPH ${graph}` : 'DEFAULT'}`),
        inTransaction(ledger, 'update'),
      );
  }
}

/** Tries once. A transaction commits at most once, so it needs no guard against a repeat. */
export async function commitTransaction(ledger: Ledger): Promise<void> {
  await ledger.client.send(inTransaction(ledger, 'commit'));
  await save(ledger, { transaction: undefined });
}
