import { refuseShrink } from '../refuse-shrink.js';
import { type Removal, removalBySizes } from '../removal.js';
import type { Parted } from '../segments/part-for-write.js';
import { heldIn } from '../segments/part-for-write.js';
import { removalByQuads } from '../segments/removal-by-quads.js';
import type { SegmentSet } from '../segments/segment-set.js';
import { graphSizes } from '../segments/segment-set.js';
import { type Sizes, sumSizes } from '../sizes.js';
import type { SparqlStore } from '../sparql-store.js';
import { countGraphs, possibleGraphs } from '../store/graphs.js';
import { StoreClient } from '../store/store-client.js';
import type { Write } from '../write.js';
import type { ShardWork } from './shard-work.js';

/** Applies the guard to the graphs of all shards together, since one shard's part may well shrink or be empty. */
export async function judgeShards(
  { job, engine }: ShardWork,
  stores: readonly SparqlStore[],
  write: Write,
  parted: Parted,
  after: SegmentSet,
): Promise<Removal> {
  const graphs = [...parted.graphs];
  const { sizes, rows } = heldIn(parted.cleared);
  const count = (store: SparqlStore): Promise<Sizes> => {
    const client = new StoreClient(store, { signal: job.signal });
    return countGraphs(client, possibleGraphs(client.profile, graphs));
  };
  const counted = sumSizes(await Promise.all(stores.map(count)));

  // The stores may hold what others wrote, and the snapshots what a store has lost. The replace clears both.
  const larger = graphs.map((graph) => [graph, Math.max(counted[graph] ?? 0, sizes[graph] ?? 0)]);
  refuseShrink(write, graphSizes(after), { sizes: Object.fromEntries(larger), rows });
  const agree = graphs.every((graph) => (counted[graph] ?? 0) === (sizes[graph] ?? 0));
  return agree ? removalByQuads(engine, parted.cleared, after) : removalBySizes(counted, graphSizes(after));
}
