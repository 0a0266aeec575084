import type { LocalEngine } from '../../../compute/compute.js';
import { withLocalEngine } from '../../../compute/with-engine.js';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { Job, ResumePoint } from '../../../jobs/job.js';
import type { Snapshot } from '../../../snapshot/snapshot.js';
import { shrinkCodes } from '../../refuse-shrink.js';
import type { Removal } from '../../removal.js';
import type { Sizes } from '../../sizes.js';
import type { SparqlStore } from '../../target.js';
import type { Write } from '../../write.js';
import { canResume, discard, outcomeOf, prepare, swap } from '../steps.js';
import { hasCode } from '../store-error.js';
import { newWriteState, type Payload, type StoreWrite, type WriteState } from '../store-write.js';
import { finishWrite, openWrite, withOutcome } from './open-writes.js';
import { closingLedger, type StorePoint, withoutLogin } from './store-point.js';

export interface SnapshotDelivery extends Pick<Payload, 'delta' | 'remote'> {
  /** Default: a new one. */
  readonly engine?: LocalEngine;
  /** Joins the journal's resume point: `discardOnly`, or another `kind` with data of its own. */
  readonly point?: Partial<ResumePoint>;
  /** From a resume point. */
  readonly state?: WriteState;
}

/**
 * Writes a snapshot to a store under the write promise, and leaves it where it is. Gives the graphs' new marker, and
 * the sizes that the store counts for those that hold nothing else.
 */
export async function deliverSnapshot(
  job: Job,
  snapshot: Snapshot,
  target: SparqlStore,
  write: Write,
  options: SnapshotDelivery = {},
): Promise<Removal & { marker: string; sizes: Sizes }> {
  const { engine, delta, remote } = options;
  if (!engine)
    return withLocalEngine(job, (own) => deliverSnapshot(job, snapshot, target, write, { ...options, engine: own }));
  const resumed = options.state !== undefined;
  const state = options.state
    ? { ...options.state, write }
    : newWriteState(write, remote?.summary ?? snapshot.manifest);
  // The store's own resumer has only the snapshot to send from.
  const kind = { kind: 'store', discardOnly: Boolean(delta || (remote && !options.point?.kind)), ...options.point };
  const persist = (now: WriteState): Promise<void> =>
    job.remember<StorePoint>({ ...kind, target: withoutLogin(target), snapshot: snapshot.folder, state: now });
  await persist(state);
  const setup = { target, engine, snapshot, delta, remote, state, resumed, persist, judged: delta !== undefined };
  const { confirmed = {}, removal } = await openWrite(job, setup, async (open) => {
    try {
      if (await prepare(open)) await swap(open);
      await finishWrite(job, open);
      return open.state;
    } catch (error) {
      // Here the login is at hand, wherever it came from. Another kind of point has more to discard.
      if (job.signal.aborted)
        throw kind.kind === 'store' ? withOutcome(cancelledError(), await giveUp(job, open)) : error;
      // A resume is kept for another with --allow-shrink, since its source may be gone.
      const isKept = canResume(error) || (resumed && hasCode(error, ...shrinkCodes));
      throw withOutcome(error, isKept && !kind.discardOnly ? outcomeOf(open) : await giveUp(job, open));
    }
  });
  await job.remember(undefined);
  const uncounted = write.mode === 'replace' ? { removed: null } : {};
  return { marker: state.id, sizes: confirmed, ...(removal ?? uncounted) };
}

const cancelledError = (): QuadrilleError => new QuadrilleError('cancelled', 'The job was cancelled.');

async function giveUp(job: Job, write: StoreWrite): Promise<string> {
  try {
    // Another process may have resumed the job, and be using what is staged.
    await job.turn.confirm();
    const outcome = await discard({
      ...closingLedger({ ...write.client.target, retries: 2 }, write.state),
      notice: write.notice,
    });
    await job.remember(undefined);
    return outcome;
  } catch {
    return outcomeOf(write);
  }
}
