import type { ResumePoint } from '../jobs/job.js';
import type { Resumer } from '../jobs/resumer.js';

const resumers: Readonly<Record<string, () => Promise<Resumer>>> = {
  store: async () => (await import('./store/delivery/store-resumer.js')).storeResumer,
  cluster: async () => (await import('./store/delivery/cluster-resumer.js')).clusterResumer,
  shards: async () => (await import('./shards/shard-resumer.js')).shardResumer,
};

const resumerOf = ({ kind }: ResumePoint): Promise<Resumer> => (resumers[kind] as () => Promise<Resumer>)();

/** Finishes or discards any write that a job left. It loads nothing until there is one. */
export const writeResumer: Resumer = {
  resume: async (job, point, options) => (await resumerOf(point)).resume(job, point, options),
  discard: async (point, options) => (await resumerOf(point)).discard(point, options),
};
