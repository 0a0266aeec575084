import { endJob } from '../../jobs/journal/end-job.js';
import { dropRound, runRound } from './run-round.js';
import type { ShardWork } from './shard-work.js';

/** Ends a write that an earlier job left: finishes it if its swaps have begun, and else gives it up. */
export async function settleWrite(work: ShardWork): Promise<void> {
  const { job, held, connection } = work;
  const { round } = held.table;
  if (round?.purpose !== 'write') return;
  if (round.next) {
    await dropRound(held, { ...connection, home: job.home });
    await endJob(job.home, round.job, 'superseded', async () => '').catch(() => {});
    return;
  }
  job.emit({ kind: 'notice', message: `Finishing the interrupted swap of ${round.job} first.` });
  await runRound(work, { resumed: true });
}
