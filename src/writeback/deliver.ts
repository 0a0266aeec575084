import type { Compute } from '../compute/compute.js';
import type { Job } from '../jobs/job.js';
import type { Quads } from '../relation/quads/quads.js';
import type { Origin } from './lineage-of.js';
import type { Delivered, Delivery, Target } from './target.js';
import type { Write } from './write.js';

export interface DeliverOptions extends Omit<Delivery, 'job' | 'engine' | 'quads' | 'write'> {
  /** Tells this job from others of the same `Write.owner`. */
  readonly origin?: Origin;
}

/** Puts quads in a target, under the write promise. */
export async function deliver(
  job: Job,
  engine: Compute,
  quads: Quads,
  target: Target,
  write: Write,
  { origin, ...options }: DeliverOptions = {},
): Promise<Delivered> {
  job.emit({ kind: 'phase', phase: 'writing' });
  // An output keeps no owners.
  const lineage =
    origin && target.keepsGraphs ? await (await import('./lineage-of.js')).lineageOf(job, origin) : undefined;
  return target.write({ ...options, job, engine, quads, write: { ...write, lineage } });
}
