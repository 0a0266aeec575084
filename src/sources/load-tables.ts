import { QuadrilleError } from '../errors/quadrille-error.js';
import { isSqlSource } from '../mapping/logical-source.js';
import type { Read } from '../plan/read.js';
import type { Table } from '../plan/table.js';
import { fileSettings } from './files/file-settings.js';
import type { LoadOptions, LoadTables } from './source.js';
import { clusterReaders } from './spark/cluster-readers.js';

const loaders = {
  files: async () => (await import('./files/load-files.js')).loadFiles,
  database: async () => (await import('./sql/load-database.js')).loadDatabase,
  sparkTables: async () => {
    throw new QuadrilleError('needs-compute', 'This source is a set of Spark tables, which only a cluster can read.', {
      kind: 'usage',
      hint: 'Name the cluster with --compute.',
    });
  },
} satisfies Record<string, () => Promise<LoadTables>>;

/** Hands each read to the loader of its source and engine. Only the loaders that are needed are imported. */
export const loadTables: LoadTables = async (reads, options) => {
  const readers = (await clusterReaders(options.engine, reads[0]?.mappings[0])) ?? loaders;
  const names = reads.map((read) => loaderName(read, options));
  const tables = new Map<Read, Table | undefined>();
  for (const name of new Set(names)) {
    const own = reads.filter((_, position) => names[position] === name);
    const loaded = await (await readers[name]())(own, options);
    for (const [position, read] of own.entries()) tables.set(read, loaded[position]);
  }
  // Casts read a database's text as they read a file's.
  const { spellings } = fileSettings(options.properties);
  return reads.map((read) => ({ ...spellings, ...(tables.get(read) as Table) }));
};

function loaderName({ from }: Read, { properties }: LoadOptions): keyof typeof loaders {
  if (!isSqlSource(from)) return 'files';
  return /^jdbc:(spark|databricks):/i.test(properties['jdbc.url'] ?? '') ? 'sparkTables' : 'database';
}
