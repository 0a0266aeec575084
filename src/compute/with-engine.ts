import type { Job } from '../jobs/job.js';
import type { Engine } from './engine.js';
import { openEngine } from './open-engine.js';
import type { JobLabels } from './spark/session.js';

const progressMs = 200;

/** Holds an engine open while `work` runs, and reports the progress of its statements under the current phase. */
export async function withEngine<Result>(
  job: Job,
  { compute, labels }: { readonly compute?: string; readonly labels?: JobLabels },
  work: (job: Job, engine: Engine) => Promise<Result>,
): Promise<Result> {
  const engine = await openEngine(job, compute, labels);
  // A phase that reports its own fraction needs none from the engine.
  let phase: string | undefined;
  const emit: Job['emit'] = (event) => {
    if (event.kind === 'phase') phase = event.fraction === undefined ? event.phase : undefined;
    job.emit(event);
  };
  const ticker = setInterval(() => {
    const fraction = engine.progress?.();
    if (phase !== undefined && fraction !== undefined) job.emit({ kind: 'phase', phase, fraction });
  }, progressMs);
  try {
    return await work({ ...job, emit }, engine);
  } finally {
    clearInterval(ticker);
    await engine.close();
  }
}
