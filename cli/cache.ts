import { readFile } from 'node:fs/promises';
import type { Command } from 'commander';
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
import { acceptStardogFlags, refuseCommand } from './catalog-flags.js';
import { addLoginFlags } from './connection-flags.js';
import { duration, list } from './flag-values.js';
import { addPartitionFlags } from './graph-flags.js';
import { addErrorFlags, addJobFlags } from './job-flags.js';
import { listing } from './listing.js';
import { print } from './print.js';
import { counted, grouped, printResult } from './print-result.js';
import { printTable } from './print-table.js';
import { type Flags, readFlags } from './read-flags.js';
import { usage } from './usage.js';
import { watchJob } from './watch-job.js';

export function addCacheCommands(program: Command): void {
  const group = program.command('cache').description('keep graphs in a target equal to virtual graphs');
  const writing = (usage: string, description: string): Command =>
    acceptStardogFlags(
      addLoginFlags(group.command(usage).description(description)).option(
        '--run-as <user>',
        'the Stardog user to act as',
      ),
    );
  const loading = (usage: string, description: string): Command =>
    addJobFlags(addErrorFlags(writing(usage, description))).option(
      '--allow-shrink',
      'let the graph shrink to under half, or a mapping give no rows',
    );

  addPartitionFlags(loading('create <CACHE>', 'register cache://NAME and fill it'))
    .requiredOption('-g, --graph <iri>', 'the virtual graph, as virtual://NAME')
    .option('-t, --target <name>', 'a registered target (default: local)')
    .option('-d, --database <target>', 'the only target through which the proxy answers from it')
    .option('-c, --compute <name|file>', 'a registered compute, or its properties file (default: local)')
    .option('--allow-unbound <variables>', 'accept these variables that name no column', list)
    .option('--skolemize', 'mint stable IRIs in place of blank nodes, so their changes travel as differences')
    .option('--pipe <steps>', 'pipeline steps that run before each write')
    .option('--refresh-interval <time>', 'how often quadrille serve refreshes it, such as 30s, 15m or 1d', duration)
    .option('--refresh-script <file>', 'a SPARQL update that runs in place of each refresh')
    .option('--register-only', 'leave it to the first refresh to fill it')
    .action(async (name: string, { refreshInterval, ...flags }) => {
      const refreshScript = flags.refreshScript && new TextDecoder().decode(await readFile(flags.refreshScript));
      const options = {
        ...(await readFlags<Flags<CreateCacheOptions>>(flags)),
        refreshScript,
        refreshSeconds: refreshInterval,
      };
      const result = await watchJob(options, (job) => createCache(name, job));
      if (result) printResult(flags, flags.json || result.removed !== 0 ? result : { ...result, removed: undefined });
      else if (flags.json) print(JSON.stringify((await cacheStatus([name]))[0]));
      else console.error(`Registered ${name}. To fill it, run: quadrille cache refresh ${name}`);
    });

  loading('refresh <CACHES...>', 'send each cache what changed in its source')
    .option('--full', 'replace the graph whole from its source')
    .action((names: string[], flags) =>
      eachCache(names, flags, async (name, options) => printRefresh(flags, await refreshCache(name, options))),
    );

  acceptStardogFlags(group.command('status [CACHES...]').description('show the size and the last refresh of caches'))
    .option('-a, --all', 'every cache, as when none is named')
    .option('--json', 'print them as JSON, with their history')
    .action(async (names: string[], flags) => {
      if (flags.all && names.length > 0)
        throw usage('--all cannot be used with the names of caches.', 'Leave one of them out.');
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

  writing('drop <CACHES...>', 'remove caches and their graphs')
    .option('--keep-graph', 'leave the graph in its target')
    .action((names: string[], flags) =>
      eachCache(names, flags, async (name, options) => {
        await dropCache(name, options);
        console.error(`Dropped ${name}.`);
      }),
    );

  refuseCommand(group, 'target', 'Any target can hold a cache. Use: quadrille target add|list|remove');
}

/** A mistyped name stops the command before any work. A cache that fails does not hold up the others. */
async function eachCache(
  names: readonly string[],
  flags: Flags<{ rejects?: string }>,
  work: (name: string, options: object) => Promise<void>,
) {
  const known = new Set((await cacheStatus(names)).map(({ name }) => name));
  if (known.size > 1 && flags.rejects !== undefined) {
    throw usage(
      "--rejects takes one cache: each refresh would overwrite the last one's.",
      'Leave it out, and each job keeps its own file.',
    );
  }
  const options = await readFlags(flags);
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
