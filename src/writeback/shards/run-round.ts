import type { Sizes } from '../sizes.js';
import { sumSizes } from '../sizes.js';
import { finishWrite, withOutcome } from '../store/delivery/open-writes.js';
import { closingLedger, journalledTarget } from '../store/delivery/store-point.js';
import { canResume, discard, prepare, swap } from '../store/steps.js';
import type { StoreWrite } from '../store/store-write.js';
import type { HeldTable } from './hold-table.js';
import { currentRound, openRound, type ShardWork } from './open-round.js';
import type { ShardOptions } from './shard-stores.js';
import type { Layout, Round } from './shard-table.js';

const finishedKept = 100;

/** What the end of a round means for a rebalance. */
const progress: Readonly<Record<Round['purpose'], (rebalance: Layout['rebalance']) => Layout['rebalance']>> = {
  write: () => undefined,
  copy: (rebalance) => rebalance && { ...rebalance, copied: true },
  delete: () => undefined,
  rebuild: () => undefined,
};

/** Takes the current round from wherever it stands to its end. Gives the sizes that the stores count together. */
export async function runRound(work: ShardWork, { resumed }: { readonly resumed: boolean }): Promise<Sizes> {
  const { job, held } = work;
  // A cancel that came between two swaps would leave old shards beside new ones, so it only stops the staging.
  const staging = new AbortController();
  const stop = (): void => {
    if (held.table.round?.next) staging.abort();
  };
  job.signal.throwIfAborted();
  job.signal.addEventListener('abort', stop);
  const shielded = { ...work, job: { ...job, signal: staging.signal } };
  try {
    return await openRound(shielded, resumed, (writes) => stageThenSwap(work, writes, stop));
  } catch (error) {
    if (job.signal.aborted || !held.table.round) throw error;
    throw withOutcome(error, canResume(error) ? outcomeOf(held) : await giveUp(work));
  } finally {
    job.signal.removeEventListener('abort', stop);
  }
}

async function stageThenSwap(
  { job, held }: ShardWork,
  writes: readonly StoreWrite[],
  stop: () => void,
): Promise<Sizes> {
  const { next } = currentRound(held);
  const staged = new Map<StoreWrite, boolean>();
  if (next) {
    await onEach(writes, async (write) => void staged.set(write, await prepare(write)), stop);
    job.signal.throwIfAborted();
    await held.save({ layout: next, round: { ...currentRound(held), next: undefined } });
  }
  await onEach(writes, async (write) => {
    if (staged.get(write) ?? (await prepare(write))) await swap(write);
    await finishWrite(job, write);
  });
  const { layout, finished } = held.table;
  const { id, purpose } = currentRound(held);
  await held.save({
    layout: { ...layout, rebalance: progress[purpose](layout.rebalance) },
    round: undefined,
    finished: [...finished, id].slice(-finishedKept),
  });
  return sumSizes(writes.map(({ state }) => state.confirmed ?? {}));
}

/**
 * Runs a step on all the stores at once, and waits for each, so one store's failure costs the others nothing. `stop` is
 * told of a failure that no resume can mend.
 */
async function onEach(
  writes: readonly StoreWrite[],
  step: (write: StoreWrite) => Promise<void>,
  stop?: () => void,
): Promise<void> {
  const errors: unknown[] = [];
  const fail = (error: unknown): void => {
    errors.push(error);
    if (!canResume(error)) stop?.();
  };
  await Promise.all(writes.map((write) => step(write).catch(fail)));
  // Once the swaps have begun, the round is kept for as long as any store could still finish.
  if (errors.length > 0) throw errors.find((error) => canResume(error) === !stop) ?? errors[0];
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
  await Promise.allSettled(
    writes.map(async (entry) => discard(closingLedger(await journalledTarget(entry, options), entry.state))),
  );
  await held.save({ round: undefined });
}
