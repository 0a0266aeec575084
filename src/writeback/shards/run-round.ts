import { join } from 'node:path';
import type { Snapshot } from '../../snapshot/snapshot.js';
import { openSnapshot } from '../../snapshot/snapshot.js';
import type { Commit } from '../commit.js';
import { commit } from '../commit.js';
import type { Sizes } from '../sizes.js';
import { sumSizes } from '../sizes.js';
import type { WriteSetup } from '../store/delivery/open-writes.js';
import { openWrites } from '../store/delivery/open-writes.js';
import { discardEntry, journalledTarget } from '../store/delivery/store-point.js';
import { canResume } from '../store/steps.js';
import type { WriteState } from '../store/store-write.js';
import type { HeldTable } from './hold-table.js';
import type { ShardOptions } from './shard-stores.js';
import type { Layout, Round, ShardWrite } from './shard-table.js';
import type { ShardWork } from './shard-work.js';
import { takingTurns } from './taking-turns.js';

const finishedKept = 100;

/** What the end of a round means for a rebalance. */
const progress: Readonly<Record<Round['purpose'], (rebalance: Layout['rebalance']) => Layout['rebalance']>> = {
  write: () => undefined,
  copy: (rebalance) => rebalance && { ...rebalance, copied: true },
  delete: () => undefined,
  rebuild: () => undefined,
};

const currentRound = ({ table }: HeldTable): Round => table.round as Round;

/**
 * Commits the current round, from wherever it stands, with each write's state in the table. Gives the sizes that the
 * stores count together.
 */
export async function runRound(work: ShardWork, { resumed }: { readonly resumed: boolean }): Promise<Sizes> {
  const { job, held } = work;
  const plan: Commit = {
    open: async (use, signal) => openWrites({ ...job, signal }, await setupsOf(work, resumed), use),
    discard: () => giveUp(work),
    recovery: { keeps: canResume, outcome: () => outcomeOf(held) },
    decision: {
      // A cancel may ask after a failure has dropped the round.
      isTaken: () => held.table.round?.next === undefined,
      take() {
        const { next, ...round } = currentRound(held);
        return held.save({ layout: next, round });
      },
    },
  };
  await commit(plan, job.signal);
  const { layout, finished } = held.table;
  const { id, purpose, writes } = currentRound(held);
  await held.save({
    layout: { ...layout, rebalance: progress[purpose](layout.rebalance) },
    round: undefined,
    finished: [...finished, id].slice(-finishedKept),
  });
  return sumSizes(writes.map(({ state }) => state.confirmed ?? {}));
}

function setupsOf({ job, engine, held, connection }: ShardWork, resumed: boolean): Promise<WriteSetup[]> {
  const snapshotIn = (folder: string): Promise<Snapshot> => openSnapshot(join(held.snapshots, folder));
  const persist = (state: WriteState): Promise<void> => {
    const round = currentRound(held);
    const writes = round.writes.map((entry) => (entry.state.id === state.id ? { ...entry, state } : entry));
    return held.save({ round: { ...round, writes } });
  };
  const common = { engine: takingTurns(engine), resumed, persist, stageFirst: true, judged: true };
  const setupOf = async ({ delta, ...entry }: ShardWrite): Promise<WriteSetup> => ({
    ...common,
    state: entry.state,
    target: await journalledTarget(entry, { ...connection, home: job.home }),
    snapshot: await snapshotIn(entry.snapshot),
    delta: delta && {
      ...delta,
      additions: await snapshotIn(delta.additions),
      removals: await snapshotIn(delta.removals),
    },
  });
  return Promise.all(currentRound(held).writes.map(setupOf));
}

function outcomeOf(held: HeldTable): string {
  const { next, purpose, writes } = currentRound(held);
  if (purpose !== 'write') return 'The rebalance is unfinished, and nothing is lost.';
  if (next) return 'No shard has changed.';
  const waiting = writes.filter(({ state }) => !state.confirmed).map(({ target }) => target.name);
  return waiting.length === 0
    ? 'Every shard holds the new graph, and only the cleaning up is left.'
    : `Every shard is staged, and the swap is unfinished on ${waiting.join(', ')}.`;
}

async function giveUp({ job, held, connection }: ShardWork): Promise<string> {
  const { next } = currentRound(held);
  await dropRound(held, { ...connection, home: job.home, retries: 2 });
  await job.remember(undefined);
  return next && !held.table.layout.rebalance
    ? 'No shard has changed.'
    : `The shards may not agree. To rewrite them from their snapshots, run: quadrille target rebalance ${held.name} --rebuild`;
}

/** Forgets the current round. A store that cannot be reached keeps its staging graphs until their graphs' next write. */
export async function dropRound(held: HeldTable, options: ShardOptions, only?: readonly string[]): Promise<void> {
  // The round may have become another job's to finish.
  await held.turn.confirm();
  const writes = currentRound(held).writes.filter(({ target }) => only?.includes(target.name as string) ?? true);
  await Promise.allSettled(writes.map((entry) => discardEntry(entry, options)));
  await held.save({ round: undefined });
}
