import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Reject } from '../../errors/reject.js';
import type { Turn } from '../../files/lock.js';
import { readVersioned } from '../../files/read-versioned.js';
import type { JobEvent, RunResult } from '../../options/job-event.js';
import type { JobCounts, ResumePoint } from '../job.js';

export const journalVersion = 1;

export interface PartitionProgress {
  readonly run: string;
  readonly partition: number;
  readonly partitions: number;
  readonly rows: number;
  readonly done: boolean;
}

/** A job's record on disk. Times are ISO 8601, in UTC. */
export interface Journal {
  readonly version: number;
  readonly name: string;
  readonly operation: string;
  readonly subject: string;
  /** A killed job stays `running` here until it is cleaned up: only its lock tells that it is dead. */
  readonly state: 'running' | 'done' | 'failed' | 'dead' | 'cancelled' | 'superseded' | 'expired';
  readonly started: string;
  readonly ended?: string;
  readonly spool: string;
  readonly phase?: string;
  readonly fraction?: number;
  readonly runs: readonly RunResult[];
  readonly partitions: readonly PartitionProgress[];
  readonly rejects?: { readonly skipped: number; readonly sample: readonly Reject[]; readonly file: string };
  readonly counts?: Omit<JobCounts, 'runs' | 'rejects'>;
  readonly notices?: readonly string[];
  readonly error?: { readonly code: string; readonly message: string; readonly hint?: string };
  readonly resumePoint?: ResumePoint;
}

const jobName = /^Quadrille[A-Za-z0-9]*\d{13}$/;

export const jobFolder = (home: string, name: string): string => join(home, 'jobs', name);

export const defaultSpool = (home: string, name: string): string => join(home, 'spool', name);

/** Held while the job runs, and there for as long as the job has anything to clean up. */
export const jobLock = (home: string, name: string): string => join(home, 'unfinished', name);

/** A job that finds this file cancels itself. */
export const cancelFile = (home: string, name: string): string => join(jobFolder(home, name), 'cancel');

export const journalFile = (home: string, name: string): string => join(jobFolder(home, name), 'journal.json');

export const writeJournal = (turn: Turn, home: string, journal: Journal): Promise<void> =>
  turn.write(journalFile(home, journal.name), journal);

/** The spool's path is checked since it gets removed. */
const isWhole = (journal: Journal, name: string): boolean =>
  journal.name === name &&
  [journal.operation, journal.subject, journal.state, journal.started].every((field) => typeof field === 'string') &&
  [journal.runs, journal.partitions].every(Array.isArray) &&
  typeof journal.spool === 'string' &&
  journal.spool.endsWith(name);

export async function findJournal(home: string, name: string): Promise<Journal | undefined> {
  return jobName.test(name)
    ? readVersioned<Journal>(journalFile(home, name), journalVersion, (journal) => isWhole(journal, name))
    : undefined;
}

export async function readJournal(home: string, name: string): Promise<Journal> {
  const journal = await findJournal(home, name);
  if (journal) return journal;
  throw new QuadrilleError('unknown-job', `No job is named ${JSON.stringify(name)}.`, {
    hint: 'To see the names, run: quadrille job list',
  });
}

/** In milliseconds since 1970. */
export const startOf = (name: string): number => Number(name.slice(-13));

/** Newest first. The unfinished jobs are listed apart, so finding them does not slow down as history grows. */
export async function jobNames(home: string, which: 'jobs' | 'unfinished'): Promise<string[]> {
  const names = await readdir(join(home, which)).catch(() => []);
  return names.filter((name) => jobName.test(name)).sort((a, b) => startOf(b) - startOf(a));
}

export function withEvent(journal: Journal, event: JobEvent): Journal {
  switch (event.kind) {
    case 'phase':
      return { ...journal, phase: event.phase, fraction: event.fraction };
    case 'partition': {
      const { kind: _, ...progress } = event;
      const at = journal.partitions.findIndex((old) => old.run === event.run && old.partition === event.partition);
      return {
        ...journal,
        partitions: at < 0 ? [...journal.partitions, progress] : journal.partitions.with(at, progress),
      };
    }
    case 'run':
      return { ...journal, runs: [...journal.runs, event.run] };
    case 'rejects':
      return { ...journal, rejects: { skipped: event.skipped, sample: event.sample, file: event.file } };
    case 'notice':
      return { ...journal, notices: [...(journal.notices ?? []), event.message] };
    case 'started':
      return journal;
  }
}
