import { isLocked, tryLock } from '../../files/lock.js';
import { removeJobLock, removeSpool } from './close-job.js';
import {
  defaultSpool,
  findJournal,
  type Journal,
  jobFolder,
  jobLock,
  jobNames,
  readJournal,
  writeJournal,
} from './journal.js';

/**
 * Ends a job that is not running: has `discard` remove what it left in its target, then removes its spool. Gives what
 * `discard` says, or undefined if the job is running after all.
 */
export async function endJob(
  home: string,
  name: string,
  state: Journal['state'],
  discard: (journal: Journal) => Promise<string>,
  { keepPoint = false } = {},
): Promise<string | undefined> {
  const turn = await tryLock(jobLock(home, name));
  if (!turn) return undefined;
  try {
    const journal = await readJournal(home, name);
    const outcome = await discard(journal);
    await removeSpool(turn, journal.spool, async () => {
      if (!isOpen(journal)) return;
      const ended = journal.ended ?? new Date().toISOString();
      const resumePoint = keepPoint && journal.resumePoint ? { ...journal.resumePoint, discardOnly: true } : undefined;
      await writeJournal(turn, home, { ...journal, state, ended, resumePoint });
    });
    if (!keepPoint) await removeJobLock(turn, home, name);
    return outcome;
  } finally {
    await turn.release();
  }
}

/** Whether a job's end is still to be settled. */
export const isOpen = ({ state, resumePoint }: Journal): boolean => state === 'running' || resumePoint !== undefined;

/** Removes what a job left that was killed before it had a journal. Gives whether `name` was such a job. */
export async function removeUnborn(home: string, name: string): Promise<boolean> {
  const hasJournal = (): Promise<boolean> => findJournal(home, name).then(Boolean, () => true);
  const turn = !(await hasJournal()) && (await tryLock(jobLock(home, name)));
  if (!turn) return false;
  try {
    if (await hasJournal()) return false;
    await turn.remove(defaultSpool(home, name));
    await turn.remove(jobFolder(home, name));
    await removeJobLock(turn, home, name);
    return true;
  } finally {
    await turn.release();
  }
}

/** The jobs that died or failed and still hold a spool. A journal that cannot be read is left alone. */
export async function abandonedJobs(home: string): Promise<Journal[]> {
  const abandoned: Journal[] = [];
  for (const name of await jobNames(home, 'unfinished')) {
    const journal = await findJournal(home, name).catch(() => undefined);
    if (journal && !(await isLocked(jobLock(home, name)))) abandoned.push(journal);
  }
  return abandoned;
}
