import type { Command } from 'commander';
import { type AddTargetOptions, addTarget, listTargets, removeTarget, testTarget } from '../src/index.js';
import { addConnectionFlags, addStoreFlags } from './connection-flags.js';
import { listing } from './listing.js';
import { print } from './print.js';
import { printTable } from './print-table.js';
import { type Flags, readFlags } from './read-flags.js';
import { addRebalanceCommand, describeBalance, shardNames } from './shards.js';

export function addTargetCommands(parent: Command): void {
  const target = parent.command('target').description('register the stores that jobs write to');

  addStoreFlags(target.command('add <name> [url]'))
    .description('register a store, or with no URL make an embedded one')
    .option('--shards <names>', 'spread its graphs over these registered stores, as a,b,c', shardNames)
    .option('-o, --overwrite', 'replace a target of that name')
    .option('--no-check', 'do not ask the store anything now (needs --kind)')
    .action(async (name: string, url: string | undefined, flags: Flags<AddTargetOptions>) => {
      const { kind, location } = await addTarget(name, url, await readFlags(flags));
      console.error(`Added the ${kind} store "${name}" at ${location}`);
    });

  target
    .command('list')
    .description('list the targets')
    .option('--json', 'print them as JSON')
    .action(async (flags: { json?: boolean }) =>
      printTable(flags, await listTargets(listing), {
        NAME: ({ name }) => name,
        KIND: ({ kind }) => kind,
        LOGIN: ({ login }) => login,
        LOCATION: (summary) => describeBalance(summary) ?? summary.location,
      }),
    );

  addRebalanceCommand(target);

  addConnectionFlags(target.command('test <name>'))
    .description('check that a store, by name or URL, can be read and written')
    .action(async (name: string, flags: Flags) => print(await testTarget(name, await readFlags(flags))));

  target
    .command('remove <name>')
    .description("forget a target; a store's data stays")
    .option('-f, --force', 'delete an embedded store, or forget a sharded target, that holds data')
    .action((name: string, flags: { force?: boolean }) => removeTarget(name, flags));
}
