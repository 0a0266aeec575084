import { rm } from 'node:fs/promises';
import { homeFolder } from '../files/home.js';
import { isLocked, tryLock } from '../files/lock.js';
import { findJournal, type Journal, jobLock, jobNames, readJournal, writeJournal } from './journal.js';
import { discardPoint, type ResumeOptions } from './resume-points.js';

const keptMs = 7 * 24 * 3600_000;

export const hasExpired = ({ started, ended }: Journal): boolean => Date.now() - Date.parse(ended ?? started) > keptMs;

/**
 * Ends a job that is not running: discards what it left in its target, then its spool. Gives a sentence on the state
 * of the target, or undefined if the job is running after all.
 */
export async function endJob(
  name: string,
  state: Journal['state'],
  options: ResumeOptions,
  discard: typeof discardPoint = discardPoint,
): Promise<string | undefined> {
  const home = homeFolder(options);
  const release = await tryLock(jobLock(home, name));
  if (!release) return undefined;
  try {
    const journal = await readJournal(home, name);
    const outcome = await discard(journal, options);
    await rm(journal.spool, { recursive: true, force: true });
    if (journal.state === 'running' || journal.resumePoint) {
      const ended = journal.ended ?? new Date().toISOString();
      await writeJournal(home, { ...journal, state, ended, resumePoint: undefined });
    }
    await rm(jobLock(home, name), { recursive: true, force: true });
    return outcome;
  } finally {
    await release();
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

/** Ends the jobs that are a week old. A store that cannot be reached keeps its staging graphs until its next job. */
export async function sweepJobs({ home }: ResumeOptions): Promise<void> {
  const options = { home, retries: 0, timeoutSeconds: 60 };
  for (const journal of await abandonedJobs(homeFolder(options))) {
    if (!hasExpired(journal)) continue;
    await endJob(journal.name, 'expired', options, (old) => discardPoint(old, options).catch(() => '')).catch(() => {});
  }
}
