import type { Command } from 'commander';
import {
  addVirtualGraph,
  listVirtualGraphs,
  removeVirtualGraph,
  virtualGraphMappings,
  virtualGraphProperties,
} from '../src/index.js';
import { acceptStardogFlags, refuseCommand } from './catalog-flags.js';
import { addMappingFlags } from './graph-flags.js';
import { listing } from './listing.js';
import { print } from './print.js';
import { printProperties } from './print-properties.js';
import { printTable } from './print-table.js';
import { readFlags } from './read-flags.js';

export function addVirtualCommands(virtual: Command): void {
  const command = (usage: string, description: string): Command =>
    acceptStardogFlags(virtual.command(usage).description(description));

  addMappingFlags(command('add [files...]', 'register a source and its mappings as virtual://NAME'))
    .usage('[options] [PROPERTIES] [MAPPING] [INPUT...]')
    .option('-n, --name <name>', 'its name (default: the stem of the properties file, else of the mapping)')
    .option('-d, --database <target>', 'the only target that may use it (default: *, which is any)')
    .option('-o, --overwrite', 'replace a virtual graph of that name')
    .action(async (files: string[], flags) => {
      console.error(`Registered virtual://${await addVirtualGraph(files, await readFlags(flags))}.`);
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

  command('mappings <NAME>', "print a virtual graph's mappings")
    .option('-f, --format <language>', 'the language that they are expected in')
    .action(async (name: string, flags) => {
      print((await virtualGraphMappings(name, flags)).replace(/\n$/, ''));
    });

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
