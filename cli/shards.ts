import type { Command } from 'commander';
import { type RebalanceOptions, rebalanceTarget, type TargetSummary } from '../src/index.js';
import { addLoginFlags, addRequestFlags } from './connection-flags.js';
import { addJobFlags } from './job-flags.js';
import { print } from './print.js';
import { counted, grouped } from './print-result.js';
import { type Flags, readFlags } from './read-flags.js';
import { watchJob } from './watch-job.js';

export const shardNames = (list: string): string[] => list.split(/[\s,]+/).filter(Boolean);

/** Each shard's triples, and how far the largest is above the mean. */
export function describeBalance({
  shards,
  unfinished,
}: Pick<TargetSummary, 'shards' | 'unfinished'>): string | undefined {
  if (!shards) return undefined;
  const sizes = shards.map(({ triples }) => triples);
  const mean = sizes.reduce((sum, size) => sum + size) / sizes.length;
  const notes = [
    `${shards.map(({ name, triples }) => `${name}: ${grouped(triples)}`).join(', ')} triples`,
    mean > 0 && `largest ${((Math.max(...sizes) / mean - 1) * 100).toFixed(1)}% over the mean`,
    unfinished && `a ${unfinished} is unfinished`,
  ];
  return notes.filter(Boolean).join('; ');
}

export function addRebalanceCommand(target: Command): void {
  addJobFlags(addRequestFlags(addLoginFlags(target.command('rebalance <name>'))))
    .option('--run-as <user>', 'the Stardog user to act as')
    .description('give a sharded target other stores, or finish an interrupted swap or rebalance')
    .option('--shards <names>', 'the stores that it should have, as a,b,c,d', shardNames)
    .option('--rebuild', "overwrite the stores' graphs from the snapshots, and leave alone a store that leaves")
    .action(async (name: string, flags: Flags<RebalanceOptions>) => {
      const result = await watchJob(await readFlags(flags), (job) => rebalanceTarget(name, job));
      if (flags.json) return print(JSON.stringify(result));
      console.error(
        `${flags.rebuild ? 'Rewrote' : 'Moved'} ${counted(result.triples, 'triple')} in ${result.seconds.toFixed(2)} s`,
      );
      console.error(describeBalance(result));
    });
}
