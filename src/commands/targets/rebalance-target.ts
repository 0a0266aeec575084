import { withLocalEngine } from '../../compute/with-engine.js';
import type { Job, JobResult } from '../../jobs/job.js';
import { abandonedJobs, endJob } from '../../jobs/journal/end-job.js';
import type { RebalanceOptions } from '../../options/targets.js';
import type { Balance } from '../../writeback/registry.js';
import type { ShardPoint } from '../../writeback/shards/begin-round.js';
import { holdTable } from '../../writeback/shards/hold-table.js';
import { rebalance, rebuild } from '../../writeback/shards/rebalance.js';
import { balanceOf, checkShardNames, refuseUnsharded } from '../../writeback/shards/shard-registry.js';
import { intendedShards } from '../../writeback/shards/shard-table.js';
import { runJob } from '../run-job.js';

/** `triples` is how many moved, or were rewritten. */
export type RebalanceResult = JobResult & Balance;

export async function rebalanceTarget(name: string, options: RebalanceOptions = {}): Promise<RebalanceResult> {
  await refuseUnsharded(name, options);
  const result = await runJob({ operation: 'Rebalance', subject: name }, options, (job) =>
    withLocalEngine(job, (engine) =>
      holdTable(job, name, async (held) => {
        const present = intendedShards(held.table);
        const names = options.shards ?? present;
        await checkShardNames(names, job, options.rebuild ? [] : present.filter((shard) => !names.includes(shard)));
        const triples = await (options.rebuild ? rebuild : rebalance)(
          { job, engine, held, connection: options },
          names,
        );
        await endEarlierTries(job, name);
        return { rows: 0, triples, skipped: 0, runs: [] };
      }),
    ),
  );
  return { ...result, ...(await balanceOf(name, options)) };
}

async function endEarlierTries({ home }: Job, target: string): Promise<void> {
  for (const { name, resumePoint } of await abandonedJobs(home)) {
    const point = resumePoint as ShardPoint | undefined;
    if (point?.shards && point.name === target) await endJob(home, name, 'superseded', async () => '');
  }
}
