import type { Job, ResumePoint } from '../jobs/job.js';
import { abandonedJobs, endJob } from '../jobs/journal/end-job.js';

/** What the steps made is in their folders, so this only says how far the job came. */
export interface WorkflowPoint extends ResumePoint {
  readonly kind: 'workflow';
  readonly leavesNothing: true;
  /** Absolute. */
  readonly file: string;
  readonly redo: readonly string[];
  /** The steps that the job has finished, and has told its journal of. */
  readonly finished: readonly string[];
}

/** A new run replaces what the earlier ones read, so they have nothing left to go on from. */
export async function supersedeEarlierRuns({ home }: Job, file: string): Promise<void> {
  for (const { name, resumePoint } of await abandonedJobs(home)) {
    const point = resumePoint as WorkflowPoint | undefined;
    if (point?.kind === 'workflow' && point.file === file) await endJob(home, name, 'superseded', async () => '');
  }
}
