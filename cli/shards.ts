import type { Command } from 'commander';
import { rebalanceTarget, type TargetSummary } from '../src/index.js';
import { rebalanceOptions } from '../src/options/targets.js';
import { addFlags, addJsonFlag, type Flags, readFlags } from './flags.js';
import { print } from './print.js';
import { counted, grouped } from './print-result.js';
import { watchJob } from './watch-job.js';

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
  addFlags(target.command('rebalance <name>'), rebalanceOptions, { workDir: addJsonFlag })
    .description('give a sharded target other stores, or finish an interrupted swap or rebalance')
    .action(async (name: string, flags: Flags) => {
      const result = await watchJob(await readFlags(rebalanceOptions, flags), (job) => rebalanceTarget(name, job));
      if (flags.json) return print(JSON.stringify(result));
      console.error(
        `${flags.rebuild ? 'Rewrote' : 'Moved'} ${counted(result.triples, 'triple')} in ${result.seconds.toFixed(2)} s`,
      );
      console.error(describeBalance(result));
    });
}
