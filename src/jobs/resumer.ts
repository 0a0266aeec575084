import type { ResumeOptions } from '../options/jobs.js';
import type { Job, JobCounts, ResumePoint } from './job.js';
import type { Journal } from './journal/journal.js';

/** What can be done with a resume point. The rooms above hand it in, since only they know what a point means. */
export interface Resumer<Point extends ResumePoint = ResumePoint> {
  /** Finishes the job. Counts that it leaves out are summed from the journal's runs. */
  resume(job: Job, point: Point, options: ResumeOptions): Promise<Partial<JobCounts>>;
  /** Removes what the job left outside its spool. Gives a sentence on the state of the target. */
  discard(point: Point, options: ResumeOptions): Promise<string>;
}

export async function discardPoint(
  resumer: Resumer,
  { resumePoint }: Journal,
  options: ResumeOptions,
): Promise<string> {
  return !resumePoint || resumePoint.leavesNothing ? '' : resumer.discard(resumePoint, options);
}
