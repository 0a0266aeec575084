import type { Command } from 'commander';
import { usageError } from '../src/errors/quadrille-error.js';
import {
  type CreateCacheOptions,
  cacheStatus,
  createCache,
  describeError,
  dropCache,
  type RefreshResult,
  refreshCache,
  toQuadrilleError,
} from '../src/index.js';
import { createCacheOptions, dropCacheOptions, refreshOptions } from '../src/options/caches.js';
import type { Schema } from '../src/options/schema.js';
import { acceptStardogFlags, refuseCommand } from './catalog-flags.js';
import { addFlags, addJsonFlag, type Flags, readFlags } from './flags.js';
import { listing } from './listing.js';
import { print } from './print.js';
import { counted, grouped, printResult } from './print-result.js';
import { printTable } from './print-table.js';
import { watchJob } from './watch-job.js';

export function addCacheCommands(program: Command): void {
  const group = program.command('cache').description('keep graphs in a target equal to virtual graphs');
  const command = (usage: string, description: string, schema: Schema): Command =>
    acceptStardogFlags(addFlags(group.command(usage).description(description), schema, { workDir: addJsonFlag }));

  command('create <CACHE>', 'register cache://NAME and fill it', createCacheOptions).action(
    async (name: string, flags: Flags) => {
      const options = (await readFlags(createCacheOptions, flags)) as CreateCacheOptions;
      const result = await watchJob(options, (job) => createCache(name, job));
      if (result) printResult(flags, flags.json || result.removed !== 0 ? result : { ...result, removed: undefined });
      else if (flags.json) print(JSON.stringify((await cacheStatus([name]))[0]));
      else console.error(`Registered ${name}. To fill it, run: quadrille cache refresh ${name}`);
    },
  );

  command('refresh <CACHES...>', 'send each cache what changed in its source', refreshOptions).action(
    (names: string[], flags: Flags) =>
      eachCache(names, refreshOptions, flags, async (name, options) =>
        printRefresh(flags, await refreshCache(name, options)),
      ),
  );

  command('status [CACHES...]', 'show the size and the last refresh of caches', {})
    .option('-a, --all', 'every cache, as when none is named')
    .option('--json', 'print them as JSON, with their history')
    .action(async (names: string[], flags) => {
      if (flags.all && names.length > 0)
        throw usageError('--all cannot be used with the names of caches.', 'Leave one of them out.');
      const all = await cacheStatus(names, listing);
      printTable(flags, all, {
        NAME: ({ name }) => name,
        GRAPH: ({ graph }) => graph,
        TARGET: ({ target }) => target,
        TRIPLES: ({ last }) => last?.triples,
        REFRESHED: ({ last }) => last?.time.replace(/\.\d+/, ''),
        ADDED: ({ last }) => last?.added,
        REMOVED: ({ last }) => (last?.removed === null ? 'unknown' : last?.removed),
        'LAST ERROR': ({ lastError }) => lastError?.split('\n')[0],
      });
    });

  command('drop <CACHES...>', 'remove caches and their graphs', dropCacheOptions).action((names: string[], flags) =>
    eachCache(names, dropCacheOptions, flags, async (name, options) => {
      await dropCache(name, options);
      console.error(`Dropped ${name}.`);
    }),
  );

  refuseCommand(group, 'target', 'Any target can hold a cache. Use: quadrille target add|list|remove');
}

/** A mistyped name stops the command before any work. A cache that fails does not hold up the others. */
async function eachCache(
  names: readonly string[],
  schema: Schema,
  flags: Flags,
  work: (name: string, options: object) => Promise<void>,
) {
  const known = new Set((await cacheStatus(names)).map(({ name }) => name));
  if (known.size > 1 && flags.rejects !== undefined) {
    throw usageError(
      "--rejects takes one cache: each refresh would overwrite the last one's.",
      'Leave it out, and each job keeps its own file.',
    );
  }
  const options = await readFlags(schema, flags);
  for (const name of known) {
    await watchJob(options, (job) => work(name, job)).catch((error) => {
      if (known.size === 1 || toQuadrilleError(error).code === 'cancelled') throw error;
      console.error(`error: ${name}: ${describeError(error)}`);
      process.exitCode = 1;
    });
  }
}

function printRefresh(flags: Flags, result: RefreshResult): void {
  const { cache, reason, removed } = result;
  console.error(`${cache}: ${describeChange(result)}${reason ? `. Replaced whole, since ${reason}` : ''}.`);
  // Where the figure is known, the line above has it.
  printResult(flags, flags.json || removed === null ? result : { ...result, removed: undefined });
}

function describeChange({ mode, triples, added, removed }: RefreshResult): string {
  if (mode === 'unchanged') return 'no change';
  if (removed === null) return `now ${counted(triples, 'triple')}`;
  return `${grouped(added)} added, ${grouped(removed)} removed`;
}
