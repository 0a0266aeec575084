import { type DataSourceKind, dataSourceKind, dataSources } from '../../catalog/data-sources.js';
import type { Properties } from '../../catalog/properties.js';
import { resolveSecrets } from '../../catalog/properties.js';
import type { HomeOption } from '../../files/home.js';

type Test = (properties: Properties, options: { readonly signal?: AbortSignal }) => Promise<string>;

const tests: Readonly<Record<DataSourceKind, () => Promise<Test>>> = {
  compute: async () => (await import('../../compute/test-compute.js')).testCompute,
  database: async () => (await import('../../sources/sql/test-database.js')).testDatabase,
  'spark-tables': async () => async () => 'Spark tables, which only a job with --compute can reach. Nothing was tried.',
  files: async () => async () => 'Options for files. There is nothing to connect to.',
};

export async function testDataSource(name: string, options: HomeOption & { readonly signal?: AbortSignal }) {
  const { properties } = await dataSources.get(name, options);
  return (await tests[dataSourceKind(properties)]())(resolveSecrets(properties), options);
}
