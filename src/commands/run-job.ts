import type { Turn } from '../files/lock/turn.js';
import type { Job, JobCounts } from '../jobs/job.js';
import type { Finished, JobTitle } from '../jobs/run-job.js';
import { startJob } from '../jobs/run-job.js';
import type { JobOptions } from '../options/jobs.js';
import { writeResumer } from '../writeback/resumer.js';

/** Runs `work` as a job, which cleans up after its own write and those of dead jobs. */
export const runJob = <Counts extends JobCounts>(
  title: JobTitle,
  options: JobOptions,
  work: (job: Job) => Promise<Counts>,
  within?: Turn,
): Promise<Finished<Counts>> => startJob(writeResumer, title, options, work, within);
