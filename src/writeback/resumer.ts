import type { ResumePoint } from '../jobs/job.js';
import type { Resumer } from '../jobs/resumer.js';
import type { TargetKind } from './kinds.js';
import { targetKinds } from './kinds.js';

function resumerOf({ kind }: ResumePoint): Promise<Resumer> {
  const { journal } = targetKinds.find(({ journal }) => journal?.points.includes(kind)) as Required<TargetKind>;
  return journal.resumer();
}

/** Finishes or discards any write that a job left. It loads nothing until there is one. */
export const writeResumer: Resumer = {
  resume: async (job, point, options) => (await resumerOf(point)).resume(job, point, options),
  discard: async (point, options) => (await resumerOf(point)).discard(point, options),
};
