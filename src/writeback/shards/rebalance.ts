import { join } from 'node:path';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { filter } from '../../relation/build.js';
import { noQuads } from '../../relation/quads/quad-relations.js';
import { expr } from '../../relation/scalar.js';
import { openSnapshot, type Snapshot } from '../../snapshot/snapshot.js';
import { newSnapshot } from '../segments/segment-files.js';
import { segmentQuads, snapshotSet } from '../segments/segment-set.js';
import type { SparqlStore } from '../sparql-store.js';
import { readMarkers } from '../store/bookkeeping.js';
import { StoreClient } from '../store/store-client.js';
import { assignNodes, nodesOf, shardOfSubject } from './assign-nodes.js';
import { beginRound, type ShardPoint, shardWrite } from './begin-round.js';
import { checkShards } from './check-shards.js';
import { heldBy, heldTriples, holdingsOf, type Shard } from './holdings.js';
import { dropRound, runRound } from './run-round.js';
import { settleWrite } from './settle-write.js';
import { shardStore } from './shard-stores.js';
import { intendedShards, isRebalancing, type Layout, rebalancingError, type ShardWrite } from './shard-table.js';
import type { ShardWork } from './shard-work.js';
import { splitQuads } from './split-quads.js';

export const sameShards = (left: readonly string[], right: readonly string[]): boolean =>
  String(left.toSorted()) === String(right.toSorted());

/**
 * Brings the target to these shards, from wherever an earlier try stopped: copies, verifies, and then deletes. Gives
 * how many triples moved.
 */
export async function rebalance(work: ShardWork, names: readonly string[]): Promise<number> {
  const { job, held } = work;
  const unfinished = isRebalancing(held.table);
  const changes = !sameShards(names, intendedShards(held.table));
  if (unfinished && changes) throw rebalancingError(held.name);
  // Where nothing moves, a write that is still staging can stay for its own job to resume.
  if (changes || !held.table.round?.next) await settleWrite(work);
  if (!unfinished && !changes) return 0;

  const next = unfinished ? (held.table.round?.next ?? held.table.layout) : await planMove(work, names);
  if (!unfinished) await beginCopy(work, next);
  await job.remember<ShardPoint>({ kind: 'shards', name: held.name, shards: names });
  if (held.table.round) await runRound(work, { resumed: unfinished });
  if (held.table.layout.rebalance?.copied === false) {
    await beginCopy(work, held.table.layout);
    await runRound(work, { resumed: false });
  }
  if (held.table.layout.rebalance) await verifyThenDelete(work);
  await job.remember(undefined);
  return gainers(next).reduce((sum, shard) => sum + heldTriples(shard) - heldTriples(was(next, shard)), 0);
}

/** Replaces the graphs of these stores whole, from the snapshots, and asks nothing of a store that leaves. */
export async function rebuild(work: ShardWork, names: readonly string[]): Promise<number> {
  const { job, held, connection } = work;
  // A graph that an unfinished round was to empty is no longer in the layout.
  const pending = held.table.round?.writes.filter(() => !held.table.round?.next) ?? [];
  const graphs = [
    ...new Set([...Object.keys(held.table.layout.owners), ...pending.flatMap(({ state }) => state.write.graphs)]),
  ];
  const shards = await reassign(work, names);
  const writes: ShardWrite[] = [];
  for (const shard of shards) {
    writes.push(shardWrite(await storeOf(work, shard), { mode: 'replace', graphs }, await wholeOf(work, shard)));
  }
  if (held.table.round) await dropRound(held, { ...connection, home: job.home }, names);
  await beginRound(job, held, 'rebuild', writes, {
    shards,
    owners: held.table.layout.owners,
    rows: held.table.layout.rows,
  });
  await job.remember<ShardPoint>({ kind: 'shards', name: held.name, shards: names });
  await runRound(work, { resumed: false });
  await job.remember(undefined);
  return heldTriples(...shards);
}

/** The shards as they are to be, each with one snapshot of all that it will hold. */
async function reassign({ job, engine, held }: ShardWork, names: readonly string[]): Promise<Shard[]> {
  job.emit({ kind: 'phase', phase: 'reading the snapshots' });
  const { shards: before } = held.table.layout;
  const holds = heldBy(held.snapshots, ...before);
  for (const { id } of holds.segments) await openSnapshot(join(held.snapshots, id));
  const assigned = assignNodes(names, before);
  const pieces = await splitQuads(engine, segmentQuads(holds), assigned, held.snapshots);
  const shards = assigned.map((shard, at) => ({ ...shard, holds: holdingsOf(snapshotSet(pieces[at] as Snapshot)) }));
  if (heldTriples(...shards) !== heldTriples(...before)) {
    throw new QuadrilleError('damaged-file', 'The snapshots no longer have all that the shards were sent.', {
      place: { file: held.snapshots },
      hint: 'Restore them from a backup, or write each graph again with --remove-all.',
    });
  }
  return shards;
}

/** Triples that the snapshots lack would be left behind, so the stores are counted first. */
async function planMove(work: ShardWork, names: readonly string[]): Promise<Layout> {
  const { shards: from, owners, rows } = work.held.table.layout;
  const joining = names.filter((name) => !from.some((shard) => shard.name === name));
  await checkShards(work, [...from, ...joining.map(emptyShard)]);
  return { shards: await reassign(work, names), owners, rows, rebalance: { from, copied: false } };
}

async function beginCopy(work: ShardWork, next: Layout): Promise<void> {
  const writes: ShardWrite[] = [];
  for (const shard of gainers(next)) {
    const gained = await outside(work, shard, was(next, shard));
    writes.push(shardWrite(await storeOf(work, shard), { mode: 'add', graphs: [] }, gained));
  }
  await beginRound(work.job, work.held, 'copy', writes, next);
}

async function verifyThenDelete(work: ShardWork): Promise<void> {
  const { job, engine, held } = work;
  const { layout } = held.table;
  const from = layout.rebalance?.from ?? [];
  await checkShards(work, gainers(layout)).catch(async (error) => {
    // The next try copies again.
    await held.save({ layout: { ...layout, rebalance: { from, copied: false } } });
    throw error;
  });
  const graphs = Object.keys(layout.owners).sort();
  const additions = await newSnapshot(engine, { relation: noQuads }, held.snapshots);
  const writes: ShardWrite[] = [];
  for (const old of from) {
    const shard = namesake(layout.shards, old);
    if (heldTriples(shard) >= heldTriples(old)) continue;
    const store = await storeOf(work, shard);
    const marker = String(await readMarkers(new StoreClient(store, { signal: job.signal }), graphs));
    const delta = { additions, removals: await outside(work, old, shard), marker };
    writes.push(shardWrite(store, { mode: 'replace', graphs }, await wholeOf(work, shard), delta));
  }
  await beginRound(job, held, 'delete', writes, layout);
  await runRound(work, { resumed: false });
}

const emptyShard = (name: string): Shard => ({ name, nodes: [], holds: [] });

const namesake = (shards: readonly Shard[], { name }: Shard): Shard =>
  shards.find((shard) => shard.name === name) ?? emptyShard(name);

const was = ({ shards, rebalance }: Layout, shard: Shard): Shard => namesake(rebalance?.from ?? shards, shard);

const gainers = (layout: Layout): Shard[] =>
  layout.shards.filter((shard) => nodesOf(shard).length > nodesOf(was(layout, shard)).length);

const storeOf = ({ job, connection }: ShardWork, { name }: Shard): Promise<SparqlStore> =>
  shardStore(name, { ...connection, home: job.home });

/** For a shard that `reassign` gave. */
function wholeOf({ engine, held }: ShardWork, { holds: [only] }: Shard): Promise<Snapshot> {
  return only
    ? openSnapshot(join(held.snapshots, only.snapshot))
    : newSnapshot(engine, { relation: noQuads }, held.snapshots);
}

/** What `shard` holds on virtual nodes that `other` does not have. */
function outside({ engine, held }: ShardWork, shard: Shard, other: Shard): Promise<Snapshot> {
  const relation = filter(segmentQuads(heldBy(held.snapshots, shard)), expr`${shardOfSubject([other])} < 0`);
  return newSnapshot(engine, { relation }, held.snapshots);
}
