import type { Job } from '../jobs/job.js';
import type { Engine } from './engine.js';
import { openLocalEngine } from './local-engine.js';
import type { JobLabels } from './spark/session.js';

export const isLocalCompute = (compute?: string): compute is 'local' | undefined =>
  compute === undefined || compute === 'local';

/** `compute` is `local`, a registered data source or a properties file. The caller closes the engine. */
export async function openEngine(job: Job, compute?: string, labels?: JobLabels): Promise<Engine> {
  if (isLocalCompute(compute)) {
    return openLocalEngine({ workDir: job.spool, memoryLimit: job.memoryLimit, signal: job.signal });
  }
  const { openCompute } = await import('./open-compute.js');
  return openCompute(job, compute, labels);
}
