import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { toQuadrilleError } from '../errors/describe-error.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { type HomeOption, homeFolder } from '../files/home.js';
import { errorCode } from '../files/if-missing.js';
import { isLocked } from '../files/lock.js';
import type { ResumeOptions } from '../options/jobs.js';
import { endJob, isOpen, removeUnborn } from './journal/end-job.js';
import {
  cancelFile,
  findJournal,
  type Journal,
  jobFolder,
  jobLock,
  jobNames,
  journalFile,
  readJournal,
  startOf,
} from './journal/journal.js';
import type { Resumer } from './resumer.js';
import { discardPoint } from './resumer.js';
import { sweepJobs } from './sweep-jobs.js';

export interface JobStatus extends Omit<Journal, 'version' | 'resumePoint' | 'state'> {
  /** For a journal that is damaged or too new, `error` says which. */
  readonly state: Journal['state'] | 'unreadable';
  /** Whether `job resume` can finish it. */
  readonly resumable: boolean;
}

async function statusOf(home: string, journal: Journal): Promise<JobStatus> {
  const alive = journal.state === 'running' && (await isLocked(jobLock(home, journal.name)));
  // It may have ended between the two looks.
  const {
    version: _,
    resumePoint,
    ...latest
  } = journal.state === 'running' && !alive ? await readJournal(home, journal.name) : journal;
  return {
    ...latest,
    state: latest.state === 'running' && !alive ? 'dead' : latest.state,
    resumable: !alive && latest.state !== 'cancelled' && resumePoint !== undefined && !resumePoint.discardOnly,
  };
}

export async function jobStatus(name: string, options: HomeOption = {}): Promise<JobStatus> {
  const home = homeFolder(options);
  return statusOf(home, await readJournal(home, name));
}

/** All that its name tells of a job whose journal cannot be read. */
function unreadable(home: string, name: string, cause: unknown): JobStatus {
  const { code, message, hint } = toQuadrilleError(cause);
  return {
    ...{ name, operation: '', subject: '', spool: '', runs: [], partitions: [], resumable: false },
    state: 'unreadable',
    started: new Date(startOf(name)).toISOString(),
    error: { code, message: `${journalFile(home, name)}: ${message}`, hint },
  };
}

/** Newest first. A job that was killed before it had a journal did nothing, and is not counted. */
export async function listJobs(options: HomeOption & { readonly limit?: number } = {}): Promise<JobStatus[]> {
  const home = homeFolder(options);
  const jobs: JobStatus[] = [];
  for (const name of await jobNames(home, 'jobs')) {
    if (jobs.length === options.limit) break;
    try {
      const journal = await findJournal(home, name);
      if (journal) jobs.push(await statusOf(home, journal));
    } catch (error) {
      jobs.push(unreadable(home, name, error));
    }
  }
  return jobs;
}

/** Asks a live job to stop and waits for it, or cleans up after a dead one. Gives a sentence on the outcome. */
export async function cancelJob(resumer: Resumer, name: string, options: ResumeOptions = {}): Promise<string> {
  const home = homeFolder(options);
  const { state } = await jobStatus(name, options);
  const unfinished = (): boolean => existsSync(jobLock(home, name));
  if (!unfinished()) throw new QuadrilleError('job-ended', `${name} has already ended: it is ${state}.`);
  let outcome: string | undefined;
  while (outcome === undefined && unfinished()) {
    await writeFile(cancelFile(home, name), '');
    while (await isLocked(jobLock(home, name))) await sleep(50, undefined, { signal: options.signal });
    await rm(cancelFile(home, name), { force: true });
    if (!unfinished()) break;
    const open = isOpen(await readJournal(home, name));
    const said = await endJob(home, name, 'cancelled', (journal) => discardPoint(resumer, journal, options));
    if (open) outcome = said;
    else if (said !== undefined) break;
  }
  if (outcome !== undefined) return `The job was cancelled. ${outcome}`.trim();
  return (await readJournal(home, name)).error?.message ?? 'The job finished before it could be cancelled.';
}

/** Removes the journals and the rejects of the jobs that have ended. `all` first ends those that could be resumed. */
export async function pruneJobs(
  resumer: Resumer,
  options: HomeOption & { readonly all?: boolean } = {},
): Promise<string[]> {
  const home = homeFolder(options);
  const pruned: string[] = [];
  const pruneEnded = async (): Promise<void> => {
    for (const name of await jobNames(home, 'jobs')) {
      if (existsSync(jobLock(home, name)) || (await removeUnborn(home, name))) continue;
      const isOurs = await findJournal(home, name).then(Boolean, (error) => errorCode(error) === 'damaged-file');
      // A job takes its lock before it has a journal, and never runs again once the lock is gone.
      if (!isOurs || existsSync(jobLock(home, name))) continue;
      await rm(jobFolder(home, name), { recursive: true, force: true });
      pruned.push(name);
    }
  };
  // On a full disk, this makes room for the locks and journals of the sweep.
  await pruneEnded();
  await sweepJobs(resumer, options);
  await pruneEnded();
  return pruned.sort((a, b) => startOf(b) - startOf(a));
}
