import type { RegisteredTarget } from '../../catalog/targets.js';
import { targets } from '../../catalog/targets.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { type HomeOption, homeFolder } from '../../files/home.js';
import { givenConnection } from '../given-connection.js';
import type { Balance, Registry } from '../registry.js';
import { badTarget } from '../registry.js';
import { assignNodes, nodesOf } from './assign-nodes.js';
import { lockTable } from './hold-table.js';
import { heldTriples } from './holdings.js';
import { shardStore } from './shard-stores.js';
import { involvedShards, isRebalancing, readShardTable, shardFolder, writeShardTable } from './shard-table.js';
import { shardedTarget } from './sharded-target.js';

/** Past this, shares of whole virtual nodes differ by over 6%. */
const mostShards = 256;

export const shardRegistry: Registry = {
  async entry(name, url, options) {
    const { shards = [] } = options;
    if (url !== undefined || givenConnection(options).length > 0) {
      throw badTarget(
        'A sharded target has no URL, kind, login or other connection setting of its own.',
        'Register those with each of its stores.',
      );
    }
    if (shards.includes(name)) throw badTarget(`"${name}" cannot be its own shard.`, 'Choose another name.');
    await checkShardNames(shards, options);
    return { name, sharded: true };
  },
  create: (name, options) => createShardTable(name, options.shards ?? [], options),
  open: ({ name }, options) => shardedTarget(name, options),
  async describe({ name }, options) {
    const balance = await balanceOf(name, options);
    return { name, kind: 'sharded', location: String(balance.shards.map((shard) => shard.name)), ...balance };
  },
  async upstream() {
    throw new QuadrilleError('no-such-endpoint', 'A sharded target has no endpoint.', {
      kind: 'usage',
      hint: "Give its shards' endpoints to a federation engine.",
    });
  },
  refuseIfHolding,
  remove: (name, options) =>
    lockTable({ home: homeFolder(options) }, name, (turn) => turn.remove(shardFolder(name, options))),
};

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

async function refuseIfHolding(name: string, options: HomeOption): Promise<void> {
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

export async function refuseIfShard({ name: store, url }: RegisteredTarget, options: HomeOption): Promise<void> {
  if (url === undefined) return;
  for (const { name } of (await targets.list(options)).filter(({ sharded }) => sharded)) {
    if (!involvedShards(await readShardTable(name, options)).some((shard) => shard.name === store)) continue;
    throw new QuadrilleError('in-use', `The target "${store}" is a shard of "${name}".`, {
      hint: `First move its triples to the others: quadrille target rebalance ${name} --shards ...`,
    });
  }
}

export async function refuseUnsharded(name: string, options: HomeOption): Promise<void> {
  if (!(await targets.get(name, options)).sharded) {
    throw new QuadrilleError('not-sharded', `The target "${name}" has no shards.`, {
      kind: 'usage',
      hint: 'To make one that has, run: quadrille target add NAME --shards A,B,C',
    });
  }
}
