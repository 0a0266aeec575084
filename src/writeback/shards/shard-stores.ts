import { targets } from '../../catalog/targets.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { HomeOption } from '../../files/home.js';
import type { ConnectionOptions } from '../../options/connection.js';
import type { SparqlStore } from '../sparql-store.js';
import { resolveStore } from '../store/resolve-store.js';

export type ShardOptions = ConnectionOptions & HomeOption;

/** What a caller may set for all the shards at once. The rest differs from store to store. */
export function sharedOptions(options: ConnectionOptions): ConnectionOptions {
  const { username, password, token, runAs, caFile, batchBytes, timeoutSeconds, retries } = options;
  return { username, password, token, runAs, caFile, batchBytes, timeoutSeconds, retries };
}

export async function shardStore(name: string, options: ShardOptions): Promise<SparqlStore> {
  const registered = await targets.find(name, options);
  if (registered?.url !== undefined)
    return resolveStore({ ...registered, url: registered.url }, sharedOptions(options));
  throw new QuadrilleError('bad-shards', `"${name}" cannot be a shard, since no store with a URL has that name.`, {
    kind: 'usage',
    hint: 'Register each store first: quadrille target add NAME URL',
  });
}

export const shardStores = (shards: readonly { name: string }[], options: ShardOptions): Promise<SparqlStore[]> =>
  Promise.all(shards.map(({ name }) => shardStore(name, options)));
