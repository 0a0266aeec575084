import type { DataSourceKind } from '../catalog/data-sources.js';
import type { Properties } from '../catalog/properties.js';
import type { DataSourceInfo, VirtualGraphInfo } from '../commands/registry/describe-registered.js';
import { rethrow } from '../errors/describe-error.js';
import type { HomeOption } from '../files/home.js';
import type { AddDataSourceOptions, AddVirtualGraphOptions } from '../options/catalog.js';
import {
  addDataSourceOptions,
  addVirtualGraphOptions,
  type ListOptions,
  listOptions,
  mappingsOptions,
  removeDataSourceOptions,
} from '../options/catalog.js';
import { cancellable, home } from '../options/jobs.js';
import type { OptionsOf } from '../options/schema.js';
import { either, text, texts, textsByName } from '../options/value-rules.js';
import { checkArgument, checkOptions } from './check-options.js';

export type {
  AddDataSourceOptions,
  AddVirtualGraphOptions,
  DataSourceInfo,
  DataSourceKind,
  ListOptions,
  VirtualGraphInfo,
};

const describing = () => import('../commands/registry/describe-registered.js');

/** Registers a source or a compute from a properties file, a connection URL or the keys themselves. Gives its name. */
export async function addDataSource(source: string | Properties, options: AddDataSourceOptions = {}): Promise<string> {
  checkArgument('source', source, either(text, textsByName));
  checkOptions(options, addDataSourceOptions);
  return (await import('../commands/registry/register.js')).addDataSource(source, options).catch(rethrow);
}

export async function listDataSources(options: ListOptions = {}): Promise<DataSourceInfo[]> {
  checkOptions(options, listOptions);
  return (await describing()).listDataSources(options);
}

/** Its properties, with secrets hidden. */
export async function dataSourceProperties(name: string, options: HomeOption = {}): Promise<Properties> {
  checkArgument('name', name, text);
  checkOptions(options, home);
  return (await describing()).dataSourceProperties(name, options);
}

/** Connects as a job would, and gives one line about what answered. */
export async function testDataSource(name: string, options: OptionsOf<typeof cancellable> = {}): Promise<string> {
  checkArgument('name', name, text);
  checkOptions(options, cancellable);
  return (await import('../commands/registry/test-data-source.js')).testDataSource(name, options);
}

/** With `force`, also removes the virtual graphs that use it, and gives their names. */
export async function removeDataSource(
  name: string,
  options: OptionsOf<typeof removeDataSourceOptions> = {},
): Promise<string[]> {
  checkArgument('name', name, text);
  checkOptions(options, removeDataSourceOptions);
  return (await import('../catalog/remove-registered.js')).removeDataSource(name, options);
}

/** Registers `[PROPERTIES] [MAPPING] [INPUT...]` as `virtual://NAME`, and gives the name. The source is not read. */
export async function addVirtualGraph(paths: readonly string[], options: AddVirtualGraphOptions = {}): Promise<string> {
  checkArgument('paths', paths, texts);
  checkOptions(options, addVirtualGraphOptions);
  return (await import('../commands/registry/register.js')).addVirtualGraph(paths, options).catch(rethrow);
}

export async function listVirtualGraphs(options: ListOptions = {}): Promise<VirtualGraphInfo[]> {
  checkOptions(options, listOptions);
  return (await describing()).listVirtualGraphs(options);
}

/** The mapping's text, or the mapping that is generated for a graph with none. `format` must be its language. */
export async function virtualGraphMappings(
  name: string,
  options: OptionsOf<typeof mappingsOptions> = {},
): Promise<string> {
  checkArgument('name', name, text);
  checkOptions(options, mappingsOptions);
  return (await import('../commands/registry/registered-mappings.js')).registeredMappings(name, options);
}

/** The properties in force, its data source's among them, with secrets hidden. */
export async function virtualGraphProperties(name: string, options: HomeOption = {}): Promise<Properties> {
  checkArgument('name', name, text);
  checkOptions(options, home);
  return (await describing()).virtualGraphProperties(name, options);
}

/** A graph that has a cache is refused. */
export async function removeVirtualGraph(name: string, options: HomeOption = {}): Promise<void> {
  checkArgument('name', name, text);
  checkOptions(options, home);
  return (await import('../catalog/remove-registered.js')).removeVirtualGraph(name, options);
}
