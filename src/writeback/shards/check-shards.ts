import { toQuadrilleError } from '../../errors/describe-error.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { graphSizes, segmentQuads } from '../segments/segment-set.js';
import { graphName } from '../sizes.js';
import { checkCounts } from '../store/check-counts.js';
import { countGraphs } from '../store/graphs.js';
import { StoreClient } from '../store/store-client.js';
import { hasCode } from '../store/store-error.js';
import { heldBy, type Shard } from './holdings.js';
import { shardStore } from './shard-stores.js';
import type { ShardWork } from './shard-work.js';
import { takingTurns } from './taking-turns.js';

/** Fails unless each store's graphs have the sizes of the snapshots that it is said to hold. */
export async function checkShards(
  { job, engine, held, connection }: ShardWork,
  shards: readonly Shard[],
): Promise<void> {
  job.emit({ kind: 'phase', phase: 'verifying' });
  const graphs = Object.keys(held.table.layout.owners);
  const shared = takingTurns(engine);
  const check = async (shard: Shard): Promise<void> => {
    const { name } = shard;
    const client = new StoreClient(await shardStore(name, { ...connection, home: job.home }), { signal: job.signal });
    const found = await countGraphs(client, graphs);
    const holds = heldBy(held.snapshots, shard);
    const sizes = graphSizes(holds);
    const quads = { relation: segmentQuads(holds) };
    await checkCounts({ sizes, engine: shared, quads }, found).catch((error) => {
      if (!hasCode(error, 'count-mismatch')) throw error;
      const graph = graphs.find((one) => found[one] !== (sizes[one] ?? 0)) as string;
      throw new QuadrilleError(
        'shard-differs',
        `"${name}" has ${found[graph]} triples in ${graphName(graph)}, where "${held.name}" wrote ${sizes[graph] ?? 0}. Nothing was deleted.`,
        { hint: 'Undo what else changed that store, or give --rebuild to overwrite its graphs from the snapshots.' },
      );
    });
  };
  for (const result of await Promise.allSettled(shards.map(check))) {
    if (result.status === 'rejected') throw toQuadrilleError(result.reason);
  }
}
