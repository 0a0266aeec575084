import { toQuadrilleError } from '../errors/describe-error.js';
import { QuadrilleError } from '../errors/quadrille-error.js';

/** One place that a write changes: a file, an embedded store, a SPARQL store, one shard. */
export interface Participant {
  /** Does all that can be done with no change that a reader sees. Gives false where no swap is left to do. */
  stage(): Promise<boolean>;
  /** Changes what readers see. */
  swap(): Promise<void>;
  /** Proves the change, and removes what was staged. */
  confirm?(): Promise<void>;
}

export interface Commit {
  /** Holds the participants for as long as `use` runs. Their work stops when `signal` aborts. */
  open(use: (participants: readonly Participant[]) => Promise<void>, signal: AbortSignal): Promise<void>;
  /** Gives the write up, and removes what was staged. Gives a sentence on the state of the target. */
  discard(): Promise<string>;
  /** Without it, any failure discards the write. */
  readonly recovery?: Recovery;
  /** For swaps that are not one step: the record, on disk, that all are staged. From then on it can only be finished. */
  readonly decision?: { isTaken(): boolean; take(): Promise<void> };
}

/** Of a write whose state is on disk, so that it can be finished later. */
export interface Recovery {
  /** Whether a write that failed so is kept, since a resume could succeed. */
  keeps(error: unknown): boolean;
  /** What is known of the target, without asking it. */
  outcome(): string;
  /** Gives a sentence if it has ended a cancelled write. Otherwise its resumer does, once the job has stopped. */
  cancel?(): Promise<string | undefined>;
}

/** Takes a write, new or resumed, to its end. Every participant is staged before any is swapped. */
export async function commit(plan: Commit, cancel: AbortSignal = new AbortController().signal): Promise<void> {
  // A cancel that came between two swaps would leave old shards beside new ones, so it does not stop those.
  const work = new AbortController();
  const stop = (): void => {
    if (!plan.decision?.isTaken()) work.abort(cancel.reason);
  };
  // A write is discarded while its participants are still held.
  let isHandled = false;
  const fail = async (error: unknown): Promise<never> => {
    if (isHandled) throw error;
    isHandled = true;
    throw await afterFailure(plan, error, cancel.aborted);
  };
  cancel.addEventListener('abort', stop);
  try {
    cancel.throwIfAborted();
    await plan.open((participants) => stageThenSwap(plan, participants, cancel, stop).catch(fail), work.signal);
  } catch (error) {
    await fail(error);
  } finally {
    cancel.removeEventListener('abort', stop);
  }
}

/** For one participant on this machine, which leaves nothing to resume. */
export function commitAlone(
  participant: Participant & { discard(): Promise<void> },
  cancel?: AbortSignal,
): Promise<void> {
  return commit({ open: (use) => use([participant]), discard: () => participant.discard().then(() => '') }, cancel);
}

async function stageThenSwap(
  { recovery, decision }: Commit,
  participants: readonly Participant[],
  cancel: AbortSignal,
  stop: () => void,
): Promise<void> {
  const isKept = (error: unknown): boolean => recovery?.keeps(error) ?? false;
  const staged = new Map<Participant, boolean>();
  if (!decision?.isTaken()) {
    const errors = await onEach(participants, async (participant) => {
      try {
        staged.set(participant, await participant.stage());
      } catch (error) {
        if (!isKept(error)) stop();
        throw error;
      }
    });
    if (errors.length > 0) throw errors.find((error) => !isKept(error)) ?? errors[0];
    cancel.throwIfAborted();
    await decision?.take();
  }
  const errors = await onEach(participants, async (participant) => {
    if (staged.get(participant) ?? (await participant.stage())) await participant.swap();
    await participant.confirm?.();
  });
  // Once the swaps have begun, the write is kept for as long as any participant could still finish.
  if (errors.length > 0) throw errors.find(isKept) ?? errors[0];
}

/** Runs a step on all at once, and waits for each, so one's failure costs the others nothing. Gives the errors as they came. */
async function onEach(
  participants: readonly Participant[],
  step: (participant: Participant) => Promise<void>,
): Promise<unknown[]> {
  const errors: unknown[] = [];
  await Promise.all(participants.map((participant) => step(participant).catch((error) => errors.push(error))));
  return errors;
}

/** Keeps the write or discards it, and gives the error to tell. */
async function afterFailure({ recovery, discard }: Commit, error: unknown, isCancelled: boolean): Promise<unknown> {
  if (!recovery) return discard().then(() => error);
  if (!isCancelled) return withOutcome(error, recovery.keeps(error) ? recovery.outcome() : await discard());
  const outcome = await recovery.cancel?.();
  return outcome === undefined
    ? error
    : withOutcome(new QuadrilleError('cancelled', 'The job was cancelled.'), outcome);
}

/** The error, with a sentence on the state of the target. */
function withOutcome(cause: unknown, outcome: string): QuadrilleError {
  const { code, message, kind, place, hint } = toQuadrilleError(cause);
  const told = message.endsWith(outcome) ? message : `${message.replace(/\.?$/, '.')} ${outcome}`;
  return new QuadrilleError(code, told, { kind, place, hint, cause });
}
