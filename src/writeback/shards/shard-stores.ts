import { targets } from '../../catalog/targets.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { type HomeOption, homeFolder } from '../../files/home.js';
import { isLocked } from '../../files/lock.js';
import type { ConnectionOptions } from '../../options/connection.js';
import { resolveStore } from '../store/resolve-store.js';
import type { ShardedTarget, SparqlStore } from '../target.js';
import { isRebalancing, readShardTable, rebalancingError, tableLock } from './shard-table.js';

export type ShardOptions = ConnectionOptions & HomeOption;

/** What a caller may set for all the shards at once. The rest differs from store to store. */
function shared(options: ConnectionOptions): ConnectionOptions {
  const { username, password, token, runAs, caFile, batchBytes, timeoutSeconds, retries } = options;
  return { username, password, token, runAs, caFile, batchBytes, timeoutSeconds, retries };
}

export async function shardStore(name: string, options: ShardOptions): Promise<SparqlStore> {
  const registered = await targets.find(name, options);
  if (registered?.url !== undefined) return resolveStore({ ...registered, url: registered.url }, shared(options));
  throw new QuadrilleError('bad-shards', `"${name}" cannot be a shard, since no store with a URL has that name.`, {
    kind: 'usage',
    hint: 'Register each store first: quadrille target add NAME URL',
  });
}

export const shardStores = (shards: readonly { name: string }[], options: ShardOptions): Promise<SparqlStore[]> =>
  Promise.all(shards.map(({ name }) => shardStore(name, options)));

export async function shardedTarget(name: string, options: ShardOptions): Promise<ShardedTarget> {
  const { layout } = await readShardTable(name, options);
  const stores = await shardStores(layout.shards, options);
  return { kind: 'sharded', name, stores, home: homeFolder(options), connection: shared(options) };
}

/** A rebalance that is still running is waited for instead. */
export async function refuseUnfinishedRebalance({ name, home }: ShardedTarget): Promise<void> {
  if (isRebalancing(await readShardTable(name, { home })) && !(await isLocked(tableLock(name, { home })))) {
    throw rebalancingError(name);
  }
}
