import { rm, rmdir } from 'node:fs/promises';
import type { Turn } from '../../files/lock.js';
import { jobLock } from './journal.js';

/**
 * Has `save` write a journal that can no longer be resumed, and removes the spool. The journal goes first: from then on
 * nobody needs the spool, whichever file system it is on and whoever has the lock.
 */
export async function removeSpool(turn: Turn, spool: string, save: () => Promise<void>): Promise<void> {
  await save().catch(async () => {
    // A full disk has no room for the journal until the spool is gone.
    await turn.remove(spool);
    await save();
  });
  await rm(spool, { recursive: true, force: true });
}

/** For a job with nothing left to clean up. If another process has a claim there, a later sweep removes the lock. */
export async function removeJobLock(turn: Turn, home: string, name: string): Promise<void> {
  await turn.release();
  await rmdir(jobLock(home, name)).catch(() => {});
}
