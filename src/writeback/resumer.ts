import type { ResumePoint } from '../jobs/job.js';
import type { Journal } from '../jobs/journal/journal.js';
import type { ResumeOptions, Resumer } from '../jobs/resumer.js';

const resumers: Readonly<Record<string, () => Promise<Resumer>>> = {
  store: async () => (await import('./deliver/store-resumer.js')).storeResumer,
  cluster: async () => (await import('./deliver/cluster-resumer.js')).clusterResumer,
  shards: async () => (await import('./shards/shard-resumer.js')).shardResumer,
};

export const resumerOf = ({ kind }: ResumePoint): Promise<Resumer> => (resumers[kind] as () => Promise<Resumer>)();

export async function discardPoint({ resumePoint }: Journal, options: ResumeOptions): Promise<string> {
  if (!resumePoint || resumePoint.leavesNothing) return '';
  return (await resumerOf(resumePoint)).discard(resumePoint, options);
}
