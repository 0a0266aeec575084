import { warning } from '../../catalog/damaged-entry.js';
import { type DataSourceKind, dataSourceKind, dataSources } from '../../catalog/data-sources.js';
import type { Properties } from '../../catalog/properties.js';
import { virtualGraphs } from '../../catalog/virtual-graphs.js';
import { redactProperties, redactSecrets } from '../../errors/redact-secrets.js';
import type { HomeOption } from '../../files/home.js';
import type { ListOptions } from '../../options/catalog.js';
import { registeredGraph } from '../graph/registered-graph.js';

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

export async function listDataSources(options: ListOptions): Promise<DataSourceInfo[]> {
  return (await dataSources.list(warning(options))).map(({ name, properties }) => ({
    name,
    kind: dataSourceKind(properties),
    properties: redactProperties(properties),
  }));
}

export async function dataSourceProperties(name: string, options: HomeOption): Promise<Properties> {
  return redactProperties((await dataSources.get(name, options)).properties);
}

export async function listVirtualGraphs(options: ListOptions): Promise<VirtualGraphInfo[]> {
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

export async function virtualGraphProperties(name: string, options: HomeOption): Promise<Properties> {
  return redactProperties((await registeredGraph(name, options)).properties);
}
