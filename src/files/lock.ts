import { setTimeout as sleep } from 'node:timers/promises';
import { addClaim, clearClaims, hasLiveClaim } from './lock/claims.js';
import { Turn } from './lock/turn.js';

export type { Turn };

export interface LockOptions {
  /** Ends the wait. */
  readonly signal?: AbortSignal;
  /** A turn that the caller holds, without which the new one cannot commit. */
  readonly within?: Turn;
}

/**
 * Takes the lock that `folder` stands for, unless a live process has it. Each contender adds a claim and wins only
 * once no other is left, so a killed holder blocks nobody and no takeover can race.
 */
export async function tryLock(folder: string, { within }: LockOptions = {}): Promise<Turn | undefined> {
  const claim = await addClaim(folder);
  let won = false;
  try {
    won = await clearClaims(folder, claim);
    return won ? new Turn(claim, within) : undefined;
  } finally {
    if (!won) await claim.withdraw();
  }
}

export const isLocked = hasLiveClaim;

/** Waits for the lock, then holds it while `work` runs. */
export async function withLock<Result>(
  folder: string,
  work: (turn: Turn) => Promise<Result>,
  options: LockOptions = {},
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    const turn = await tryLock(folder, options);
    if (turn) return work(turn).catch(turn.explain).finally(turn.release);
    await sleep(Math.random() * Math.min(500, 10 * attempt), undefined, { signal: options.signal });
  }
}

/** Holds `folder` beside any others, without waiting. Fails if the hold was lost before `read` ended. */
export async function withSharedLock<Result>(folder: string, read: () => Promise<Result>): Promise<Result> {
  const turn = new Turn(await addClaim(folder));
  try {
    const result = await read().catch(turn.explain);
    await turn.confirm();
    return result;
  } finally {
    await turn.release();
  }
}

/** Whether nobody holds a shared lock. A holder that is given up here learns of it. */
export const isUnshared = (folder: string): Promise<boolean> => clearClaims(folder);
