import { targets } from '../../catalog/targets.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { type HomeOption, homeFolder } from '../../files/home.js';
import { assignNodes, nodesOf } from './assign-nodes.js';
import { lockTable } from './hold-table.js';
import { heldTriples } from './holdings.js';
import { shardStore } from './shard-stores.js';
import { involvedShards, isRebalancing, readShardTable, shardFolder, writeShardTable } from './shard-table.js';

/** Past this, shares of whole virtual nodes differ by over 6%. */
const mostShards = 256;

export interface ShardSummary {
  readonly name: string;
  readonly virtualNodes: number;
  /** As sent. A store that merges equal values counts fewer. */
  readonly triples: number;
}

export interface Balance {
  readonly shards: readonly ShardSummary[];
  /** What an interrupted or running job has yet to finish. */
  readonly unfinished?: 'write' | 'rebalance';
}

export async function balanceOf(name: string, options: HomeOption): Promise<Balance> {
  const table = await readShardTable(name, options);
  return {
    shards: table.layout.shards.map((shard) => ({
      name: shard.name,
      virtualNodes: nodesOf(shard).length,
      triples: heldTriples(shard),
    })),
    unfinished: isRebalancing(table) ? 'rebalance' : table.round && 'write',
  };
}

/** `leaving` are stores that must also differ from these, since a rebalance deletes from them. */
export async function checkShardNames(
  names: readonly string[],
  options: HomeOption,
  leaving: readonly string[] = [],
): Promise<void> {
  const usage = (message: string): QuadrilleError =>
    new QuadrilleError('bad-shards', message, { kind: 'usage', hint: 'Name different stores, as in --shards a,b,c.' });
  if (names.length === 0 || names.length > mostShards) throw usage(`A target can have 1 to ${mostShards} shards.`);
  const seen = new Map<string, string>();
  for (const name of [...names, ...leaving]) {
    const { url } = await shardStore(name, { home: options.home });
    if (seen.has(url)) throw usage(`"${seen.get(url)}" and "${name}" are the same store, ${url}.`);
    seen.set(url, name);
  }
}

export function createShardTable(name: string, names: readonly string[], options: HomeOption): Promise<void> {
  const shards = assignNodes(names).map((shard) => ({ ...shard, holds: [] }));
  return lockTable({ home: homeFolder(options) }, name, (turn) =>
    writeShardTable(turn, name, { layout: { shards, owners: {} }, finished: [] }, options),
  );
}

export const removeShardTable = (name: string, options: HomeOption): Promise<void> =>
  lockTable({ home: homeFolder(options) }, name, (turn) => turn.remove(shardFolder(name, options)));

export async function refuseIfHolding(name: string, options: HomeOption): Promise<void> {
  const { layout, round } = await readShardTable(name, options);
  if (!round && Object.keys(layout.owners).length === 0) return;
  throw new QuadrilleError(
    'in-use',
    `The sharded target "${name}" holds data, whose table and snapshots would be lost.`,
    {
      hint: `To change its shards, use target rebalance. To forget it, run: quadrille target remove --force ${name}`,
    },
  );
}

export async function refuseIfShard(store: string, options: HomeOption): Promise<void> {
  for (const { name } of (await targets.list(options)).filter(({ sharded }) => sharded)) {
    if (!involvedShards(await readShardTable(name, options)).some((shard) => shard.name === store)) continue;
    throw new QuadrilleError('in-use', `The target "${store}" is a shard of "${name}".`, {
      hint: `First move its triples to the others: quadrille target rebalance ${name} --shards ...`,
    });
  }
}
