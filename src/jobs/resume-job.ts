import { QuadrilleError } from '../errors/quadrille-error.js';
import { homeFolder } from '../files/home.js';
import { tryLock } from '../files/lock.js';
import type { ResumeOptions } from '../options/jobs.js';
import type { JobResult } from './job.js';
import { cancelFile, jobLock, readJournal } from './journal/journal.js';
import { type JobStatus, jobStatus } from './manage-jobs.js';
import type { Resumer } from './resumer.js';
import { continueJob } from './run-job.js';

const noSnapshot = 'it has no snapshot to go on from';
const reasons: Readonly<Record<JobStatus['state'], string>> = {
  running: 'it is still running',
  done: 'it is done',
  cancelled: 'it was cancelled',
  superseded: 'a later job has written its graph, or run its workflow',
  expired: 'its snapshot was pruned, or is over seven days old',
  failed: noSnapshot,
  dead: noSnapshot,
  unreadable: 'its journal cannot be read',
};

function refusal(name: string, state: JobStatus['state']): QuadrilleError {
  return new QuadrilleError(
    state === 'superseded' ? state : 'not-resumable',
    `${name} cannot be resumed: ${reasons[state]}.`,
    {
      hint: state === 'running' || state === 'done' ? undefined : 'Run its command again.',
    },
  );
}

/** Finishes a job that died or failed. */
export async function resumeJob(resumer: Resumer, name: string, options: ResumeOptions = {}): Promise<JobResult> {
  const home = homeFolder(options);
  const { resumable, state } = await jobStatus(name, options);
  if (!resumable) throw refusal(name, state);
  const turn = await tryLock(jobLock(home, name));
  if (!turn) throw refusal(name, 'running');
  try {
    const journal = await readJournal(home, name);
    const { resumePoint, runs, rejects } = journal;
    if (!resumePoint) throw refusal(name, journal.state);
    await turn.remove(cancelFile(home, name));
    const sum = (count: 'rows' | 'triples'): number => runs.reduce((total, run) => total + run[count], 0);
    const counts = {
      rows: sum('rows'),
      triples: sum('triples'),
      skipped: rejects?.skipped ?? 0,
      runs,
      rejects: rejects?.file,
    };
    return await continueJob(
      resumer,
      turn,
      { ...journal, state: 'running', ended: undefined, error: undefined },
      options,
      async (job) => ({
        ...counts,
        ...(await resumer.resume(job, resumePoint, options)),
      }),
    );
  } finally {
    await turn.release();
  }
}
