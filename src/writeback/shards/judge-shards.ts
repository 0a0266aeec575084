import type { Snapshot } from '../../snapshot/snapshot.js';
import { refuseShrink } from '../refuse-shrink.js';
import { type Removal, removalByQuads, removalBySizes } from '../removal.js';
import { type Sizes, sumSizes } from '../sizes.js';
import { countGraphs, possibleGraphs } from '../store/graphs.js';
import { StoreClient } from '../store/store-client.js';
import type { StoreTarget } from '../target.js';
import type { Write } from '../write.js';
import { type Holding, heldQuads, heldSizes, holdingsOf, keepGraphs } from './holdings.js';
import type { ShardWork } from './open-round.js';

/** Applies the guard to the graphs of all shards together, since one shard's part may well shrink or be empty. */
export async function judgeShards(
  { job, engine, held }: ShardWork,
  stores: readonly StoreTarget[],
  write: Write,
  cleared: ReadonlySet<string>,
  pieces: readonly Snapshot[],
): Promise<Removal> {
  const { shards, rows = {} } = held.table.layout;
  const side = (holds: readonly Holding[]) => ({ sizes: heldSizes(holds), select: heldQuads(holds, held.snapshots) });
  const before = side(shards.flatMap(({ holds }) => keepGraphs(holds, (graph) => cleared.has(graph))));
  const after = side(pieces.flatMap(holdingsOf));
  const count = (store: StoreTarget): Promise<Sizes> => {
    const client = new StoreClient(store, { signal: job.signal });
    return countGraphs(client, possibleGraphs(client.profile, [...cleared]));
  };
  const counted = sumSizes(await Promise.all(stores.map(count)));

  // The stores may hold what others wrote, and the snapshots what a store has lost. The replace clears both.
  const larger = [...cleared].map((graph) => [graph, Math.max(counted[graph] ?? 0, before.sizes[graph] ?? 0)]);
  const recorded = Object.entries(rows).flatMap(([graph, ofJob]) => (cleared.has(graph) ? [ofJob] : []));
  refuseShrink(write, after.sizes, { sizes: Object.fromEntries(larger), rows: recorded });
  const agree = [...cleared].every((graph) => (counted[graph] ?? 0) === (before.sizes[graph] ?? 0));
  return agree ? removalByQuads(engine, before, after) : removalBySizes(counted, after.sizes);
}
