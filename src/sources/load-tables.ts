import { groupBy } from '../collections/group-by.js';
import type { Read } from '../plan/read.js';
import type { Table } from '../plan/table.js';
import { fileSettings } from './files/file-settings.js';
import type { LoadTables } from './source.js';
import { sourceName, sources } from './sources.js';
import { clusterReaders } from './spark/cluster-readers.js';

/** Hands each read to its source, or to the cluster's reader of that source. */
export const loadTables: LoadTables = async (reads, options) => {
  const onCluster = await clusterReaders(options.engine, reads[0]?.mappings[0]);
  const tables = new Map<Read, Table | undefined>();
  for (const [name, own] of groupBy(reads, ({ from }) => sourceName(from, options.properties))) {
    const load = (await onCluster?.[name]()) ?? sources[name].load;
    const loaded = await load(own, options);
    for (const [position, read] of own.entries()) tables.set(read, loaded[position]);
  }
  // Casts read a database's text as they read a file's.
  const { spellings } = fileSettings(options.properties);
  return reads.map((read) => ({ ...spellings, ...(tables.get(read) as Table) }));
};
