import { QuadrilleError } from '../errors/quadrille-error.js';
import type { Engine } from '../sql/engine.js';
import type { Job } from './job.js';

export async function openCompute(_job: Job, compute: string): Promise<Engine> {
  throw new QuadrilleError('unknown-compute', `There is no compute named "${compute}".`);
}
