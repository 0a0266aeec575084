import { join } from 'node:path';
import type { LocalEngine } from '../../compute/compute.js';
import type { Job } from '../../jobs/job.js';
import type { ConnectionOptions } from '../../options/connection.js';
import { openSnapshot } from '../../snapshot/snapshot.js';
import { openWrite } from '../store/delivery/open-writes.js';
import { journalledTarget } from '../store/delivery/store-point.js';
import type { StoreWrite, WriteState } from '../store/store-write.js';
import type { HeldTable } from './hold-table.js';
import type { Round, ShardWrite } from './shard-table.js';
import { takingTurns } from './taking-turns.js';

/** A job at work on a sharded target. */
export interface ShardWork {
  readonly job: Job;
  readonly engine: LocalEngine;
  readonly held: HeldTable;
  readonly connection: ConnectionOptions;
}

export const currentRound = ({ table }: HeldTable): Round => table.round as Round;

/** Opens the writes of the current round. Their stores are locked in one order, so no two jobs deadlock. */
export function openRound<Result>(
  { job, engine, held, connection }: ShardWork,
  resumed: boolean,
  use: (writes: readonly StoreWrite[]) => Promise<Result>,
): Promise<Result> {
  const entries = currentRound(held).writes.toSorted((left, right) => (left.target.url < right.target.url ? -1 : 1));
  const snapshotIn = (folder: string) => openSnapshot(join(held.snapshots, folder));
  const common = { engine: takingTurns(engine), resumed, stageFirst: true, judged: true };
  const persist = (state: WriteState): Promise<void> => {
    const round = currentRound(held);
    const writes = round.writes.map((entry) => (entry.state.id === state.id ? { ...entry, state } : entry));
    return held.save({ round: { ...round, writes } });
  };
  const sent = entries.map(() => 0);
  const progressOf =
    (at: number): StoreWrite['progress'] =>
    (phase, fraction) => {
      sent[at] = fraction ?? 1;
      const all = sent.reduce((sum, part) => sum + part, 0) / sent.length;
      job.emit(all < 1 ? { kind: 'phase', phase: 'sending', fraction: all } : { kind: 'phase', phase });
    };

  const open = async (opened: readonly StoreWrite[]): Promise<Result> => {
    const entry: ShardWrite | undefined = entries[opened.length];
    if (!entry) return use(opened);
    const { state, delta } = entry;
    const setup = {
      ...{ ...common, state, persist },
      target: await journalledTarget(entry, { ...connection, home: job.home }),
      snapshot: await snapshotIn(entry.snapshot),
      delta: delta && {
        ...delta,
        additions: await snapshotIn(delta.additions),
        removals: await snapshotIn(delta.removals),
      },
    };
    return openWrite(job, setup, (write) => open([...opened, { ...write, progress: progressOf(opened.length) }]));
  };
  return open([]);
}
