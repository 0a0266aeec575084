import type { Command } from 'commander';
import { addTarget, listTargets, removeTarget, testTarget } from '../src/index.js';
import { addTargetOptions, removeTargetOptions, testTargetOptions } from '../src/options/targets.js';
import { addFlags, type Flags, readFlags } from './flags.js';
import { listing } from './listing.js';
import { print } from './print.js';
import { printTable } from './print-table.js';
import { addRebalanceCommand, describeBalance } from './shards.js';

export function addTargetCommands(parent: Command): void {
  const target = parent.command('target').description('register the stores that jobs write to');

  addFlags(target.command('add <name> [url]'), addTargetOptions)
    .description('register a store, or with no URL make an embedded one')
    .action(async (name: string, url: string | undefined, flags: Flags) => {
      const { kind, location } = await addTarget(name, url, await readFlags(addTargetOptions, flags));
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

  addFlags(target.command('test <name>'), testTargetOptions)
    .description('check that a store, by name or URL, can be read and written')
    .action(async (name: string, flags: Flags) =>
      print(await testTarget(name, await readFlags(testTargetOptions, flags))),
    );

  addFlags(target.command('remove <name>'), removeTargetOptions)
    .description("forget a target; a store's data stays")
    .action(async (name: string, flags: Flags) => removeTarget(name, await readFlags(removeTargetOptions, flags)));
}
