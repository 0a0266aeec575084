import type { RequestOptions } from '../catalog/connection.js';
import type { Job, JobCounts, JobOptions, ResumePoint } from './job.js';
import type { Journal } from './journal/journal.js';

/** A login is never journalled, so one that is not registered has to be given again. */
export type ResumeOptions = JobOptions &
  RequestOptions & {
    /** Let the job's replace shrink its graphs, as if it had been started so. */
    readonly allowShrink?: boolean;
  };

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
