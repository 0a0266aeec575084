import type { Command } from 'commander';
import {
  addDataSource,
  type DataSourceInfo,
  dataSourceProperties,
  listDataSources,
  removeDataSource,
  testDataSource,
} from '../src/index.js';
import { addDataSourceOptions, removeDataSourceOptions } from '../src/options/catalog.js';
import { acceptStardogFlags, refuseCommand } from './catalog-flags.js';
import { addFlags, readFlags } from './flags.js';
import { listing } from './listing.js';
import { print } from './print.js';
import { printProperties } from './print-properties.js';
import { printTable } from './print-table.js';

const addressKeys = ['spark.remote', 'spark.master', 'external.compute.host.name', 'jdbc.url'];

const addressOf = ({ properties }: DataSourceInfo): string | undefined =>
  addressKeys.map((key) => properties[key]).find(Boolean);

export function addDataSourceCommands(program: Command): void {
  const group = program.command('data-source').description('register databases and computes');
  const command = (usage: string, description: string): Command =>
    acceptStardogFlags(group.command(usage).description(description));

  addFlags(command('add <PROPERTIES>', 'register a properties file or a connection URL'), addDataSourceOptions).action(
    async (source: string, flags) => {
      console.error(
        `Registered the data source ${await addDataSource(source, await readFlags(addDataSourceOptions, flags))}.`,
      );
    },
  );

  command('list', 'list the data sources')
    .option('--json', 'print them as JSON')
    .action(async (flags) => {
      printTable(flags, await listDataSources(listing), {
        NAME: ({ name }) => name,
        KIND: ({ kind }) => kind,
        ADDRESS: addressOf,
      });
    });

  command('options <NAME>', "print a data source's properties, with secrets hidden")
    .option('--json', 'print them as JSON')
    .action(async (name: string, flags) => printProperties(flags, await dataSourceProperties(name)));

  command('test <NAME>', 'connect as a job would').action(async (name: string) => {
    print(await testDataSource(name));
  });

  addFlags(command('remove <NAME>', 'forget a data source'), removeDataSourceOptions).action(
    async (name: string, flags) => {
      const graphs = await removeDataSource(name, await readFlags(removeDataSourceOptions, flags));
      console.error(
        `Removed ${[`the data source ${name}`, ...graphs.map((graph) => `virtual://${graph}`)].join(', ')}.`,
      );
    },
  );

  refuseCommand(group, 'online', 'Each job connects anew, so nothing is ever offline. Try: quadrille data-source test');
  refuseCommand(group, 'refresh-counts', 'No counts are kept: each job reads the source anew.');
  refuseCommand(group, 'refresh-metadata', 'No metadata is kept: each job reads the source anew.');
  refuseCommand(group, 'share', 'Every data source is shared. Name it with: quadrille virtual add -s NAME');
  refuseCommand(group, 'query', "Use the database's own client, or see a mapping's rows with: quadrille mapping check");
}
