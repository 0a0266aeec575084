import type { Job } from '../jobs/job.js';
import type { Compute, JobLabels, LocalEngine } from './compute.js';
import { openEngine, openLocalEngine } from './open-engine.js';

const progressMs = 200;

/** Holds an engine open while `work` runs, and reports the progress of its statements under the current phase. */
export async function withEngine<Result>(
  job: Job,
  { compute, labels }: { readonly compute?: string; readonly labels?: JobLabels },
  work: (job: Job, engine: Compute) => Promise<Result>,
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

/** For a job that has no compute, such as one that is resumed from a snapshot. */
export async function withLocalEngine<Result>(
  job: Job,
  use: (engine: LocalEngine) => Promise<Result>,
): Promise<Result> {
  const engine = await openLocalEngine({ workDir: job.spool, memoryLimit: job.memoryLimit, signal: job.signal });
  return use(engine).finally(() => engine.close());
}
