import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { toQuadrilleError } from '../errors/describe-error.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { redactSecrets } from '../errors/redact-secrets.js';
import { homeFolder } from '../files/home.js';
import { type Turn, withLock } from '../files/lock.js';
import type { JobOptions } from '../options/jobs.js';
import type { Job, JobCounts, JobResult } from './job.js';
import { removeJobLock, removeSpool } from './journal/close-job.js';
import {
  cancelFile,
  defaultSpool,
  type Journal,
  jobFolder,
  jobLock,
  jobNames,
  journalVersion,
  withEvent,
} from './journal/journal.js';
import { JournalKeeper } from './journal/journal-keeper.js';
import type { Resumer } from './resumer.js';
import { discardPoint } from './resumer.js';

export interface JobTitle {
  /** Such as `Materialization` or `CacheRefresh`. */
  readonly operation: string;
  /** The virtual graph's name, or the like. Only its letters and digits go into the job's name. */
  readonly subject: string;
}

export type Finished<Counts> = Counts & Omit<JobResult, keyof JobCounts>;

const resumeHint = 'To finish the job, run: quadrille job resume';

/** How often progress is saved, and a request to cancel is looked for. */
const tickMs = 250;

/** Runs `work` as a new job, with a name, a journal and a spool. It can commit only while `within` lasts. */
export async function startJob<Counts extends JobCounts>(
  resumer: Resumer,
  title: JobTitle,
  options: JobOptions,
  work: (job: Job) => Promise<Counts>,
  within?: Turn,
): Promise<Finished<Counts>> {
  if (options.signal?.aborted) throw new QuadrilleError('cancelled', 'The job was cancelled.');
  const home = homeFolder(options);
  const name = await takeName(home, title);
  const journal: Journal = {
    version: journalVersion,
    name,
    operation: title.operation,
    subject: title.subject,
    state: 'running',
    started: new Date().toISOString(),
    spool: options.workDir === undefined ? defaultSpool(home, name) : resolve(options.workDir, name),
    runs: [],
    partitions: [],
  };
  const result = await withLock(jobLock(home, name), (turn) => continueJob(resumer, turn, journal, options, work), {
    within,
  });
  if ((await jobNames(home, 'unfinished')).length > 0)
    await (await import('./sweep-jobs.js')).sweepJobs(resumer, { home });
  return result;
}

/** Runs `work` under the journal of a job, in the `turn` of its lock. */
export async function continueJob<Counts extends JobCounts>(
  resumer: Resumer,
  turn: Turn,
  journal: Journal,
  options: JobOptions,
  work: (job: Job) => Promise<Counts>,
): Promise<Finished<Counts>> {
  const start = performance.now();
  const home = homeFolder(options);
  const { name, spool } = journal;
  const keeper = new JournalKeeper(turn, home, journal);
  const cancel = new AbortController();
  const abort = (): void => cancel.abort();
  options.signal?.addEventListener('abort', abort);
  if (options.signal?.aborted) abort();
  const ticker = setInterval(() => (existsSync(cancelFile(home, name)) ? abort() : keeper.saveLater()), tickMs);
  const job: Job = {
    name,
    home,
    folder: jobFolder(home, name),
    spool,
    turn,
    memoryLimit: options.memoryLimit,
    signal: cancel.signal,
    emit(given) {
      const event = given.kind === 'notice' ? { ...given, message: redactSecrets(given.message) } : given;
      keeper.journal = withEvent(keeper.journal, event);
      options.onEvent?.(event);
    },
    remember: (resumePoint) => keeper.save({ resumePoint }),
  };
  const stopWatching = (): void => {
    clearInterval(ticker);
    options.signal?.removeEventListener('abort', abort);
  };
  const end = async (ending: Partial<Journal>): Promise<void> => {
    stopWatching();
    const { resumePoint } = { ...keeper.journal, ...ending };
    const save = (): Promise<void> => keeper.save({ ...ending, ended: new Date().toISOString(), fraction: undefined });
    if (resumePoint) return save();
    await removeSpool(turn, spool, save);
    await removeJobLock(turn, home, name);
  };

  let counts: Counts;
  try {
    keeper.saveLater();
    await mkdir(spool, { recursive: true, mode: 0o700 });
    job.emit({ kind: 'started', job: name });
    counts = await work(job);
  } catch (cause) {
    // What a job staged is no longer its own to discard once it has lost its turn.
    await turn.confirm(cause).catch((lost) => {
      stopWatching();
      throw lost;
    });
    const error = cancel.signal.aborted
      ? await cancelled(resumer, cause, keeper, options)
      : failed(cause, keeper.journal);
    const { code, message, hint } = error;
    await end({ state: cancel.signal.aborted ? 'cancelled' : 'failed', error: { code, message, hint } }).catch(
      () => {},
    );
    throw error;
  }
  const { rows, triples, skipped, held, removed, runs } = counts;
  const totals = { rows, triples, skipped, held, removed };
  await end({ state: 'done', counts: totals, runs, phase: undefined, resumePoint: undefined });
  const { notices = [] } = keeper.journal;
  return { job: name, ...counts, notices, seconds: Math.round(performance.now() - start) / 1000 };
}

/** Making the folder is what makes the name unique. */
async function takeName(home: string, { operation, subject }: JobTitle): Promise<string> {
  const stem = `Quadrille${`${operation}${subject}`
    .normalize('NFD')
    .replace(/[^A-Za-z0-9]/g, '')
    .slice(0, 70)}`;
  await mkdir(dirname(jobFolder(home, stem)), { recursive: true, mode: 0o700 });
  for (let time = Date.now(); ; time++) {
    if (await mkdir(jobFolder(home, `${stem}${time}`), { recursive: true, mode: 0o700 })) return `${stem}${time}`;
  }
}

function failed(cause: unknown, { name, resumePoint }: Journal): QuadrilleError {
  const error = toQuadrilleError(cause);
  if (!resumePoint || resumePoint.discardOnly) return error;
  // Resuming a job also resumes one that it started, so only the outer one is named.
  const [own] = (error.hint ?? '').split(resumeHint);
  const hint = `${own?.trim()} ${resumeHint} ${name}`.trim();
  return new QuadrilleError(error.code, error.message, { kind: error.kind, place: error.place, hint, cause });
}

async function cancelled(
  resumer: Resumer,
  thrown: unknown,
  keeper: JournalKeeper,
  options: JobOptions,
): Promise<QuadrilleError> {
  const { journal } = keeper;
  if (!journal.resumePoint) {
    const explained = thrown instanceof QuadrilleError && thrown.code === 'cancelled';
    return explained ? thrown : new QuadrilleError('cancelled', 'The job was cancelled.');
  }
  try {
    const outcome = await discardPoint(resumer, journal, { ...options, signal: undefined });
    keeper.journal = { ...keeper.journal, resumePoint: undefined };
    return new QuadrilleError('cancelled', `The job was cancelled. ${outcome}`.trim());
  } catch (cause) {
    const message = `The job was cancelled, but could not clean up. ${toQuadrilleError(cause).message}`;
    return new QuadrilleError('cancelled', message, {
      hint: `Later, run: quadrille job cancel ${journal.name}`,
      cause,
    });
  }
}
