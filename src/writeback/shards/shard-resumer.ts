import { withLocalEngine } from '../../compute/with-engine.js';
import { homeFolder } from '../../files/home.js';
import type { JobCounts } from '../../jobs/job.js';
import type { Resumer } from '../../jobs/resumer.js';
import { supersededError } from '../store/claim.js';
import type { ShardPoint } from './begin-round.js';
import { holdTable } from './hold-table.js';
import { rebalance, sameShards } from './rebalance.js';
import { dropRound, runRound } from './run-round.js';
import { intendedShards, isRebalancing, readShardTable, type ShardTable } from './shard-table.js';
import type { ShardWork } from './shard-work.js';

export const shardResumer: Resumer<ShardPoint> = {
  resume: (job, point, connection) =>
    withLocalEngine(job, (engine) =>
      holdTable(job, point.name, (held) => finish({ job, engine, held, connection }, point)),
    ),

  async discard(point, options) {
    const { name, write } = point;
    let table = await readShardTable(name, options).catch(() => undefined);
    if (!table) return '';
    // The lock may be a long job's, so it is taken only where there is something to drop.
    if (isUndoable(table, point)) {
      table = await holdTable({ home: homeFolder(options) }, name, async (held) => {
        if (isUndoable(held.table, point)) await dropRound(held, options);
        return held.table;
      });
    }
    if (isUnfinished(table, point)) {
      return `It is too late to undo, and nothing is lost. To finish it, run: quadrille target rebalance ${name}`;
    }
    const done = write ? table.finished.includes(write.round) : leadsTo(table, point);
    return done ? 'The shards had already taken the change.' : 'No shard has changed.';
  },
};

const leadsTo = (table: ShardTable, { shards = [] }: ShardPoint): boolean => sameShards(shards, intendedShards(table));

const isUnfinished = (table: ShardTable, point: ShardPoint): boolean =>
  point.write ? table.round?.id === point.write.round : isRebalancing(table) && leadsTo(table, point);

const isUndoable = (table: ShardTable, point: ShardPoint): boolean =>
  isUnfinished(table, point) && table.round?.next !== undefined && !table.layout.rebalance;

async function finish(work: ShardWork, point: ShardPoint): Promise<Partial<JobCounts>> {
  const { table } = work.held;
  const { write, shards = [] } = point;
  if (!write && leadsTo(table, point)) return { triples: await rebalance(work, shards) };
  if (write && isUnfinished(table, point)) await runRound(work, { resumed: true });
  if (write && work.held.table.finished.includes(write.round))
    return { triples: write.triples, held: write.held, removed: write.removed };
  await work.job.remember(undefined);
  throw supersededError();
}
