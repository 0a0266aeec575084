import type { Command } from 'commander';
import {
  addVirtualGraph,
  listVirtualGraphs,
  removeVirtualGraph,
  virtualGraphMappings,
  virtualGraphProperties,
} from '../src/index.js';
import { addVirtualGraphOptions, mappingsOptions } from '../src/options/catalog.js';
import { acceptStardogFlags, refuseCommand } from './catalog-flags.js';
import { addFlags, readFlags } from './flags.js';
import { listing } from './listing.js';
import { print } from './print.js';
import { printProperties } from './print-properties.js';
import { printTable } from './print-table.js';

export function addVirtualCommands(virtual: Command): void {
  const command = (usage: string, description: string): Command =>
    acceptStardogFlags(virtual.command(usage).description(description));

  addFlags(command('add [files...]', 'register a source and its mappings as virtual://NAME'), addVirtualGraphOptions)
    .usage('[options] [PROPERTIES] [MAPPING] [INPUT...]')
    .action(async (files: string[], flags) => {
      console.error(
        `Registered virtual://${await addVirtualGraph(files, await readFlags(addVirtualGraphOptions, flags))}.`,
      );
    });

  command('list', 'list the virtual graphs')
    .option('--json', 'print them as JSON')
    .action(async (flags) => {
      printTable(flags, await listVirtualGraphs(listing), {
        NAME: ({ name }) => `virtual://${name}`,
        DATABASE: ({ database }) => database ?? '*',
        SOURCE: ({ dataSource, properties, inputs }) => inputs.join(' ') || properties['jdbc.url'] || dataSource,
      });
    });

  addFlags(command('mappings <NAME>', "print a virtual graph's mappings"), mappingsOptions).action(
    async (name: string, flags) => {
      print((await virtualGraphMappings(name, await readFlags(mappingsOptions, flags))).replace(/\n$/, ''));
    },
  );

  command('options <NAME>', "print a virtual graph's properties, with secrets hidden")
    .option('--json', 'print them as JSON')
    .action(async (name: string, flags) => {
      printProperties(flags, await virtualGraphProperties(name));
    });

  command('remove <NAME>', 'forget a virtual graph').action(async (name: string) => {
    await removeVirtualGraph(name);
    console.error(`Removed ${name}.`);
  });

  refuseCommand(virtual, 'online', 'Each job connects anew, so nothing is ever offline.');
  refuseCommand(virtual, 'match', 'To check a mapping against its source, run: quadrille mapping check');
  refuseCommand(virtual, 'source_metadata', "To see a source's tables and columns, run: quadrille mapping generate");
}
