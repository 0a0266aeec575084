import { warning } from '../catalog/damaged-entry.js';
import type { DataSourceKind } from '../catalog/data-sources.js';
import type { Properties } from '../catalog/properties.js';
import { rethrow } from '../errors/describe-error.js';
import { redactProperties, redactSecrets } from '../errors/redact-secrets.js';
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

export type { AddDataSourceOptions, AddVirtualGraphOptions, DataSourceKind, ListOptions };

export interface DataSourceInfo {
  readonly name: string;
  readonly kind: DataSourceKind;
  /** With secrets hidden. */
  readonly properties: Properties;
}

export interface VirtualGraphInfo {
  readonly name: string;
  readonly dataSource?: string;
  /** Its own, with secrets hidden. */
  readonly properties: Properties;
  /** The file that its mapping was copied from. */
  readonly mappingFile?: string;
  readonly inputs: readonly string[];
  readonly database?: string;
}

/** Registers a source or a compute from a properties file, a connection URL or the keys themselves. Gives its name. */
export async function addDataSource(source: string | Properties, options: AddDataSourceOptions = {}): Promise<string> {
  checkArgument('source', source, either(text, textsByName));
  checkOptions(options, addDataSourceOptions);
  return (await import('../commands/registry/register.js')).addDataSource(source, options).catch(rethrow);
}

export async function listDataSources(options: ListOptions = {}): Promise<DataSourceInfo[]> {
  checkOptions(options, listOptions);
  const { dataSources, dataSourceKind } = await import('../catalog/data-sources.js');
  return (await dataSources.list(warning(options))).map(({ name, properties }) => ({
    name,
    kind: dataSourceKind(properties),
    properties: redactProperties(properties),
  }));
}

/** Its properties, with secrets hidden. */
export async function dataSourceProperties(name: string, options: HomeOption = {}): Promise<Properties> {
  checkArgument('name', name, text);
  checkOptions(options, home);
  const { dataSources } = await import('../catalog/data-sources.js');
  return redactProperties((await dataSources.get(name, options)).properties);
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
  const { virtualGraphs } = await import('../catalog/virtual-graphs.js');
  return (await virtualGraphs.list(warning(options))).map(
    ({ name, dataSource, properties, mapping, inputs, database }) => ({
      name,
      dataSource,
      properties: redactProperties(properties),
      mappingFile: mapping?.file,
      inputs: inputs.map((input) => redactSecrets(input)),
      database,
    }),
  );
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
  const { registeredGraph } = await import('../commands/graph/registered-graph.js');
  return redactProperties((await registeredGraph(name, options)).properties);
}

/** A graph that has a cache is refused. */
export async function removeVirtualGraph(name: string, options: HomeOption = {}): Promise<void> {
  checkArgument('name', name, text);
  checkOptions(options, home);
  return (await import('../catalog/remove-registered.js')).removeVirtualGraph(name, options);
}
