import { join } from 'node:path';
import pLimit from 'p-limit';
import { isLocked, type Turn, withLock } from '../../files/lock.js';
import type { Job } from '../../jobs/job.js';
import { strayPaths } from '../segments/segment-files.js';
import {
  involvedShards,
  readShardTable,
  type ShardTable,
  shardFolder,
  tableLock,
  writeShardTable,
} from './shard-table.js';

export type Holder = Pick<Job, 'home'> & Partial<Pick<Job, 'signal' | 'emit' | 'turn'>>;

/** A table that nothing else can change. */
export interface HeldTable {
  readonly name: string;
  /** The folder of its snapshots. */
  readonly snapshots: string;
  readonly turn: Turn;
  table: ShardTable;
  /** Changes `table` at once, and has it on disk before it returns. */
  save(change: Partial<ShardTable>): Promise<void>;
}

/** Writes, rebalances and removals of one sharded target take turns. */
export async function lockTable<Result>(
  holder: Holder,
  name: string,
  work: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  const lock = tableLock(name, holder);
  if (await isLocked(lock)) holder.emit?.({ kind: 'notice', message: `Waiting for another job on "${name}".` });
  return withLock(lock, work, { signal: holder.signal, within: holder.turn });
}

export function holdTable<Result>(
  holder: Holder,
  name: string,
  use: (held: HeldTable) => Promise<Result>,
): Promise<Result> {
  return lockTable(holder, name, async (turn) => {
    const inOrder = pLimit(1);
    const held: HeldTable = {
      name,
      turn,
      snapshots: join(shardFolder(name, holder), 'snapshots'),
      table: await readShardTable(name, holder),
      save(change) {
        held.table = { ...held.table, ...change };
        return inOrder(() => writeShardTable(turn, name, held.table, holder));
      },
    };
    // The table is read again, since a save may have failed. What is left behind goes the next time.
    const tidy = async (): Promise<void> => removeUnused(turn, held.snapshots, await readShardTable(name, holder));
    return use(held).finally(() => tidy().catch(() => {}));
  });
}

async function removeUnused(turn: Turn, snapshots: string, table: ShardTable): Promise<void> {
  const used = [
    ...involvedShards(table).flatMap(({ holds }) => holds.map(({ snapshot }) => snapshot)),
    ...(table.round?.writes ?? []).flatMap(({ snapshot, delta }) => [snapshot, delta?.additions, delta?.removals]),
  ];
  for (const path of await strayPaths(snapshots, used)) await turn.remove(path);
}
