import type { Compute } from '../../compute/compute.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Job } from '../../jobs/job.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import type { Quads } from '../../relation/quads/quads.js';
import { type Snapshot, snapshotQuads } from '../../snapshot/snapshot.js';
import { ownerMark } from '../lineage.js';
import { rowsToKeep } from '../mapping-rows.js';
import { graphsHolding, ownedGraphs } from '../owned-graphs.js';
import type { Removal } from '../removal.js';
import type { Sizes } from '../sizes.js';
import { foreignGraphError, skolemizeError } from '../store/refusals.js';
import type { Delta } from '../store/store-write.js';
import type { ShardedTarget, StoreTarget } from '../target.js';
import type { Write } from '../write.js';
import { beginRound, type ShardPoint, shardWrite } from './begin-round.js';
import { holdTable } from './hold-table.js';
import { heldQuads, heldSizes, holdingsOf, keepGraphs, type Shard } from './holdings.js';
import { judgeShards } from './judge-shards.js';
import type { ShardWork } from './open-round.js';
import { runRound } from './run-round.js';
import { settleWrite } from './settle-write.js';
import { isRebalancing, rebalancingError } from './shard-table.js';
import { shardStores } from './sharded-target.js';
import { newSnapshot, splitQuads } from './split-quads.js';

export interface ShardDelivery extends Removal {
  readonly triples: number;
  /** The shards' markers in their order, joined by spaces. */
  readonly marker: string;
  readonly sizes: Sizes;
}

/** Writes each subject's quads to its shard. With a `delta`, only that is sent, and `quads` are what it leads to. */
export async function deliverToShards(
  job: Job,
  engine: Compute,
  quads: Quads,
  { name, connection }: ShardedTarget,
  write: Write,
  delta?: Delta,
): Promise<ShardDelivery> {
  if (quads.summary?.blankQuads) throw blankNodeError();
  const fetched = await engine.fetchQuads(quads);
  return holdTable(job, name, async (held) => {
    if (isRebalancing(held.table)) throw rebalancingError(name);
    const work: ShardWork = { job, engine: await engine.local(), held, connection };
    await settleWrite(work);
    return writeShards(work, fetched, write, delta);
  });
}

async function writeShards(work: ShardWork, quads: Quads, write: Write, delta?: Delta): Promise<ShardDelivery> {
  const { job, engine, held, connection } = work;
  const { layout } = held.table;
  const pieces = await splitQuads(engine, quads.select, layout.shards, held.snapshots);
  if (pieces.some(({ manifest }) => manifest.blankQuads > 0)) throw blankNodeError();
  const triples = pieces.reduce((sum, { manifest }) => sum + manifest.quads, 0);
  const written = Object.keys(heldSizes(pieces.flatMap(holdingsOf)));
  const cleared = await clearedGraphs(work, write, written);

  const stores = await shardStores(layout.shards, { ...connection, home: job.home });
  // Whoever took a difference has judged it.
  const removal = write.mode === 'replace' && !delta ? await judgeShards(work, stores, write, cleared, pieces) : {};
  const deltas = delta && (await splitDelta(work, delta));
  const writes = pieces.map((piece, at) =>
    shardWrite(stores[at] as StoreTarget, { mode: write.mode, graphs: [...cleared] }, piece, deltas?.[at]),
  );
  const shards: Shard[] = [];
  for (const [at, shard] of layout.shards.entries()) {
    shards.push(await afterWrite(work, shard, cleared, pieces[at] as Snapshot));
  }
  const mark = ownerMark(write.owner, write.lineage);
  const owners = Object.fromEntries([
    ...written.map((graph) => [graph, mark]),
    ...Object.entries(layout.owners).filter(([graph]) => !cleared.has(graph)),
  ]);
  const whole = written.filter((graph) => cleared.has(graph) || !(graph in layout.owners));
  const rows = {
    ...Object.fromEntries(Object.entries(layout.rows ?? {}).filter(([graph]) => !cleared.has(graph))),
    ...rowsToKeep(write, whole),
  };

  const round = await beginRound(job, held, 'write', writes, { shards, owners, rows });
  await job.remember<ShardPoint>({ kind: 'shards', name: held.name, write: { round, triples, ...removal } });
  const sizes = await runRound(work, { resumed: false });
  await job.remember(undefined);
  return { triples, marker: writes.map(({ state }) => state.id).join(' '), sizes, ...removal };
}

/** As in one store: a replace clears the graphs that it names, and those that its mapping filled last time. */
async function clearedGraphs(
  { job, engine, held }: ShardWork,
  write: Write,
  written: readonly string[],
): Promise<Set<string>> {
  if (write.mode === 'add') return new Set();
  const { owners, shards } = held.table.layout;
  const { graphs, notice } = await ownedGraphs(write, written, {
    key: write.owner,
    marks: owners,
    holding(some, predicates) {
      const sought = new Set(some);
      const holds = shards.flatMap((shard) => keepGraphs(shard.holds, (graph) => sought.has(graph)));
      return graphsHolding(engine, heldQuads(holds, held.snapshots), predicates);
    },
  });
  if (notice) job.emit({ kind: 'notice', message: notice });
  const cleared = new Set([...write.graphs, ...graphs]);
  const foreign = written.find((graph) => graph in owners && !cleared.has(graph));
  if (foreign !== undefined) throw foreignGraphError(foreign);
  return cleared;
}

/** Of an add, only the new quads are kept, so a repeated one takes no more room. */
async function afterWrite(
  { engine, held }: ShardWork,
  shard: Shard,
  cleared: ReadonlySet<string>,
  piece: Snapshot,
): Promise<Shard> {
  const left = keepGraphs(shard.holds, (graph) => !cleared.has(graph));
  const joined = keepGraphs(left, (graph) => graph in piece.manifest.graphs);
  if (joined.length === 0) return { ...shard, holds: [...left, ...holdingsOf(piece)] };
  const fresh = `SELECT s, p, o, g FROM (${snapshotQuads(piece, duckdb).select})
    ANTI JOIN (${heldQuads(joined, held.snapshots)}) USING (s, p, o, g)`;
  return { ...shard, holds: [...left, ...holdingsOf(await newSnapshot(engine, fresh, held.snapshots))] };
}

async function splitDelta({ engine, held }: ShardWork, delta: Delta): Promise<Delta[]> {
  const { shards } = held.table.layout;
  const markers = delta.marker.split(' ');
  if (markers.length !== shards.length) {
    throw new QuadrilleError('stale-baseline', 'The shards have changed since the difference was taken.');
  }
  const split = (side: Snapshot) => splitQuads(engine, snapshotQuads(side, duckdb).select, shards, held.snapshots);
  const additions = await split(delta.additions);
  const removals = await split(delta.removals);
  return markers.map((marker, at) => ({
    marker,
    additions: additions[at] as Snapshot,
    removals: removals[at] as Snapshot,
  }));
}

const blankNodeError = (): QuadrilleError =>
  skolemizeError('A sharded target takes no blank nodes, since no two stores can share one.');
